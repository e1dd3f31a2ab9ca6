/* NumPy's .npz: a zip file of .npy files, read with libzip. Debian 12's minizip misreads the sizes
 * of a zip file over 2 GiB. */
#include "archive.h"
#include "npy.h"
#include "system.h"
#include "words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>
#include <zlib.h>

/* A compressed array is unpacked to memory or to a temporary file, so it has a limit. */
#define MOST_UNPACKED_GIB 16

/* Deflate never does better. */
#define BEST_RATIO 1032

typedef struct {
    char *name;
    zip_uint64_t index;
} entry_t;

typedef struct {
    zip_t *zip;
    FILE *file; /* which the zip reads, and closes */
    entry_t *entries;
    size_t count;
    bool has_pickle;
} state_t;

static int damaged(const char *name, const char *how)
{
    return FAILED("%s: the .npz file is damaged: %s", name, how);
}

static int open_zip(const char *path, state_t *s)
{
    if (!(s->file = fopen(path, "rb")))
        return FAILED("cannot open %s: %s", path, strerror(errno));
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_filep_create(s->file, 0, -1, &error);
    s->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (!s->zip) {
        damaged(path, zip_error_code_zip(&error) == ZIP_ER_NOZIP
                          ? "it has no directory at its end, so it may be truncated"
                          : zip_error_strerror(&error));
        zip_source_free(source);
    }
    if (!source)
        fclose(s->file);
    zip_error_fini(&error);
    return s->zip ? EXIT_OK : EXIT_FAILED;
}

/* Adds an entry if it is an array. macOS adds notes under the same names. */
static int add_entry(const char *path, zip_uint64_t index, state_t *s)
{
    const char *name = zip_get_name(s->zip, index, ZIP_FL_ENC_RAW);
    if (!name)
        return damaged(path, zip_strerror(s->zip));
    s->has_pickle |= ends_with(name, ".pkl");
    if (!ends_with(name, ".npy") || starts_with(name, "__MACOSX/"))
        return EXIT_OK;
    char *stem = strdup(name);
    if (!stem)
        return FAILED("out of memory");
    stem[strlen(stem) - strlen(".npy")] = 0;
    s->entries[s->count++] = (entry_t){stem, index};
    return EXIT_OK;
}

static int by_index(const void *a, const void *b)
{
    const zip_uint64_t first = ((const entry_t *)a)->index, second = ((const entry_t *)b)->index;
    return (first > second) - (first < second);
}

static int by_name(const void *a, const void *b)
{
    const int order = strcmp(((const entry_t *)a)->name, ((const entry_t *)b)->name);
    return order ? order : by_index(a, b);
}

/* Appending to a zip can repeat a name. As in NumPy, the last one counts. */
static void drop_replaced(state_t *s)
{
    qsort(s->entries, s->count, sizeof *s->entries, by_name);
    size_t kept = 0;
    for (size_t i = 0; i < s->count; i++) {
        if (i + 1 < s->count && strcmp(s->entries[i].name, s->entries[i + 1].name) == 0)
            free(s->entries[i].name);
        else
            s->entries[kept++] = s->entries[i];
    }
    s->count = kept;
    qsort(s->entries, s->count, sizeof *s->entries, by_index);
}

static int open_npz(archive_t *archive)
{
    state_t *s = archive->state = calloc(1, sizeof *s);
    if (!s)
        return FAILED("out of memory");
    TRY(open_zip(archive->path, s));
    const zip_uint64_t entries = (zip_uint64_t)zip_get_num_entries(s->zip, 0);
    TRY(archive_reserve(archive, entries));
    if (!(s->entries = calloc((size_t)entries + 1, sizeof *s->entries)))
        return FAILED("out of memory");
    for (zip_uint64_t index = 0; index < entries; index++)
        TRY(add_entry(archive->path, index, s));
    if (!s->count && s->has_pickle)
        return FAILED("%s is a PyTorch checkpoint, which only PyTorch can read: load it there, and "
                      "save it with safetensors.torch.save_file",
                      archive->path);
    if (!s->count && entries)
        return FAILED("%s is a zip file, such as a spreadsheet, with no .npy file in it: save its "
                      "numbers with numpy.save or numpy.savez",
                      archive->path);
    drop_replaced(s);
    for (; archive->count < s->count; archive->count++)
        archive->names[archive->count] = s->entries[archive->count].name;
    return EXIT_OK;
}

static int wrong_checksum(const char *name)
{
    return damaged(name, "the array's checksum is wrong");
}

static int unpack(void *entry, const char *name, void *to, size_t wanted, size_t *got)
{
    for (*got = 0; *got < wanted;) {
        const size_t step = wanted - *got < 1 << 30 ? wanted - *got : 1 << 30;
        const zip_int64_t more = zip_fread(entry, (char *)to + *got, step);
        if (more == 0)
            break;
        if (more < 0)
            return zip_error_code_zip(zip_file_get_error(entry)) == ZIP_ER_CRC
                       ? wrong_checksum(name)
                       : FAILED("%s cannot be unpacked: %s", name, zip_file_strerror(entry));
        *got += (size_t)more;
    }
    return EXIT_OK;
}

static int check_entry(const zip_stat_t *info, const char *name)
{
    const bool is_packed = info->comp_method != ZIP_CM_STORE;
    if (info->encryption_method != ZIP_EM_NONE)
        return FAILED("%s is encrypted: unzip it first", name);
    if (is_packed && info->size > (zip_uint64_t)MOST_UNPACKED_GIB << 30)
        return FAILED("%s unpacks to %" PRIu64 " bytes; the limit is %d GiB: unzip it first", name,
                      info->size, MOST_UNPACKED_GIB);
    const bool is_possible = is_packed ? info->comp_method != ZIP_CM_DEFLATE ||
                                             info->size / BEST_RATIO <= info->comp_size
                                       : info->size == info->comp_size;
    return is_possible ? EXIT_OK : damaged(name, "the array's size does not fit its packed size");
}

/* The mapping ends with the entry. Pages are given back on the way, since it may be larger than
 * memory. */
static int check_in_place(const array_t *array, const zip_stat_t *info)
{
    const mapping_t *mapping = &array->mapping;
    uLong sum = 0;
    for (size_t at = mapping->size - (size_t)info->size, step; at < mapping->size; at += step) {
        step = mapping->size - at < 4 << 20 ? mapping->size - at : 4 << 20;
        sum = crc32(sum, (const Bytef *)mapping->base + at, (uInt)step);
        mapping_shed(mapping);
    }
    return sum == info->crc ? EXIT_OK : wrong_checksum(array->name);
}

/* libzip checks an entry's sum at its end. That must come within `most` bytes. */
static int check_rest(zip_file_t *entry, uint64_t most, const array_t *array)
{
    char rest[4096];
    for (size_t got = sizeof rest; got == sizeof rest; most -= got) {
        TRY(unpack(entry, array->name, rest, sizeof rest, &got));
        if (got > most)
            return damaged(array->name, "the array is longer than the directory says");
    }
    return EXIT_OK;
}

static int read_entry(const archive_t *archive, zip_file_t *entry, const zip_stat_t *info,
                      uint64_t most_held, array_t *array)
{
    const state_t *s = archive->state;
    const source_t source = {unpack, entry};
    unsigned char prefix[NPY_PREFIX];
    size_t got = 0, header_size = 0;
    TRY(unpack(entry, array->name, prefix, sizeof prefix, &got));
    TRY(npy_read_header(source, prefix, got, array, &header_size));
    const uint64_t room = info->size > header_size ? info->size - header_size : 0;
    TRY(array_check_room(array, room));
    const uint64_t rest = room - header_data_bytes(&array->header);
    if (rest)
        npy_warn_of_rest(array->name);

    /* libzip does not read ahead in a stored entry, so the file is at the start of the data. The
     * checksum bears that out. */
    uint64_t start = 0;
    const bool stays = info->comp_method == ZIP_CM_STORE && !array->header.type.swapped && !rest &&
                       room && file_tell(s->file, &start);
    TRY(stays ? archive_take(archive, start, most_held, array)
              : array_copy(source, most_held, array));
    return array->file ? check_in_place(array, info)
                       : check_rest(entry, stays ? room : rest, array);
}

static int read_npz(const archive_t *archive, size_t number, uint64_t most_held, array_t *array)
{
    const state_t *s = archive->state;
    zip_stat_t info;
    if (zip_stat_index(s->zip, s->entries[number].index, 0, &info) != 0)
        return damaged(array->name, zip_strerror(s->zip));
    TRY(check_entry(&info, array->name));
    zip_file_t *entry = zip_fopen_index(s->zip, info.index, 0);
    if (!entry)
        return FAILED("%s cannot be unpacked: %s", array->name, zip_strerror(s->zip));
    const int status = read_entry(archive, entry, &info, most_held, array);
    zip_fclose(entry);
    return status;
}

static void close_npz(archive_t *archive)
{
    state_t *s = archive->state;
    if (!s)
        return;
    if (s->zip)
        zip_discard(s->zip);
    for (size_t i = 0; i < s->count; i++)
        free(s->entries[i].name);
    free(s->entries);
    free(s);
}

const archive_format npz_format = {open_npz, read_npz, close_npz};
