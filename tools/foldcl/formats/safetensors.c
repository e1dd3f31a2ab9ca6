/* .safetensors: the length of a header in 8 bytes, that header in JSON, and then the data. */
#include "archive.h"
#include "quote.h"
#include "system.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* The format's own limit. */
#define MOST_HEADER 100000000

typedef struct {
    json_t *header;
    uint64_t start, bytes; /* of the data */
} state_t;

/* The bytes of one array, within the data. */
typedef struct {
    uint64_t begin, end;
    const char *name;
} range_t;

/* The name and the fault may both hold text from the file. */
static int damaged(const char *path, const char *name, const char *fault)
{
    char text[512];
    snprintf(text, sizeof text, "%.300s%s%s", name, *name ? " " : "", fault);
    char *shown = printable(text);
    complain("%s: the .safetensors header is damaged: %s", path, shown ? shown : "");
    free(shown);
    return EXIT_FAILED;
}

static int read_header(FILE *file, const char *path, state_t *s)
{
    unsigned char prefix[8] = {0};
    uint64_t size = 0, length = 0;
    const bool has_prefix = fread(prefix, 1, sizeof prefix, file) == sizeof prefix;
    for (size_t i = sizeof prefix; i-- > 0;)
        length = length << 8 | prefix[i];
    if (length > MOST_HEADER)
        return FAILED("%s: the header claims %" PRIu64 " bytes; the limit is %d", path, length,
                      MOST_HEADER);
    s->start = sizeof prefix + length;
    if (!has_prefix || !file_size(file, &size) || size < s->start)
        return FAILED("%s: the file is truncated in its header", path);
    s->bytes = size - s->start;
    mapping_t mapping = {0};
    if (!mapping_open(file, (size_t)s->start, false, &mapping))
        return FAILED("cannot map %s: %s", path, strerror(errno));
    json_error_t error;
    s->header = json_loadb(mapping.base + sizeof prefix, (size_t)length,
                           JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error);
    mapping_close(&mapping);
    return json_is_object(s->header)
               ? EXIT_OK
               : damaged(path, "", s->header ? "it is no object" : error.text);
}

static bool read_range(json_t *entry, range_t *range)
{
    json_int_t begin = -1, end = -1;
    json_unpack(entry, "{s:[II!]}", "data_offsets", &begin, &end);
    const bool is_pair = json_array_size(json_object_get(entry, "data_offsets")) == 2;
    range->begin = (uint64_t)begin;
    range->end = (uint64_t)end;
    return is_pair && begin >= 0 && end >= begin;
}

static int by_place(const void *a, const void *b)
{
    const range_t *first = a, *second = b;
    const int order = (first->begin > second->begin) - (first->begin < second->begin);
    return order ? order : (first->end > second->end) - (first->end < second->end);
}

static int check_ranges(const archive_t *archive, range_t *ranges)
{
    const state_t *s = archive->state;
    for (size_t i = 0; i < archive->count; i++) {
        ranges[i].name = archive->names[i];
        if (!read_range(json_object_get(s->header, ranges[i].name), &ranges[i]))
            return damaged(archive->path, ranges[i].name, "has no valid data_offsets");
    }
    qsort(ranges, archive->count, sizeof *ranges, by_place);
    uint64_t end = 0;
    for (const range_t *range = ranges; range < ranges + archive->count; range++) {
        if (range->begin == range->end)
            continue;
        if (range->begin < end)
            return damaged(archive->path, range->name, "overlaps another array");
        end = range->end;
    }
    if (end > s->bytes)
        return FAILED("%s: the file is truncated: its arrays need %" PRIu64
                      " bytes of data, but it has %" PRIu64,
                      archive->path, end, s->bytes);
    if (end < s->bytes)
        caution("%s: the bytes after the arrays' data are ignored", archive->path);
    return EXIT_OK;
}

static int open_safetensors(archive_t *archive)
{
    state_t *s = archive->state = calloc(1, sizeof *s);
    FILE *file = s ? fopen(archive->path, "rb") : NULL;
    if (!file)
        return FAILED("cannot open %s: %s", archive->path, strerror(errno));
    int status = read_header(file, archive->path, s);
    fclose(file);
    TRY(status);
    json_object_del(s->header, "__metadata__");
    TRY(archive_reserve(archive, json_object_size(s->header)));
    for (void *at = json_object_iter(s->header); at; at = json_object_iter_next(s->header, at))
        archive->names[archive->count++] = json_object_iter_key(at);
    range_t *ranges = calloc(archive->count + 1, sizeof *ranges);
    status = ranges ? check_ranges(archive, ranges) : FAILED("out of memory");
    free(ranges);
    return status;
}

static bool read_type(const json_t *entry, array_header *header)
{
    const char *name = json_string_value(json_object_get(entry, "dtype"));
    header->type = (item_type_t){name ? dtype_named(name) : FOLDCL_DTYPE_NONE};
    header->type.is_final = is_real(header->type.dtype);
    header->type.swapped = !is_little_endian();
    if (!name)
        return header_fault(header, "the header gives it no dtype");
    return header->type.dtype ||
           header_fault(header, "dtype '%.*s' is not supported: convert it to BF16 or F32",
                        (int)strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") % 32, name);
}

static bool read_shape(const json_t *entry, array_header *header)
{
    const json_t *shape = json_object_get(entry, "shape");
    header->count = 1;
    if (!json_is_array(shape))
        return header_fault(header, "the header gives it no shape");
    for (size_t axis = 0; axis < json_array_size(shape); axis++) {
        const json_t *size = json_array_get(shape, axis);
        if (!json_is_integer(size) || json_integer_value(size) < 0)
            return header_fault(header, "the header's shape holds something other than sizes");
        if (!header_add_axis(header, json_integer_value(size)))
            return false;
    }
    return true;
}

static int read_safetensors(const archive_t *archive, size_t number, uint64_t most_held,
                            array_t *array)
{
    const state_t *s = archive->state;
    json_t *entry = json_object_get(s->header, archive->names[number]);
    range_t range;
    read_range(entry, &range);
    if (!read_type(entry, &array->header) || !read_shape(entry, &array->header))
        return FAILED("%s: %s", array->name, array->header.fault);
    const uint64_t bytes = header_data_bytes(&array->header);
    if (bytes != range.end - range.begin)
        return FAILED("%s: its shape and dtype need %" PRIu64
                      " bytes, but its data_offsets give %" PRIu64,
                      array->name, bytes, range.end - range.begin);
    return bytes ? archive_take(archive, s->start + range.begin, most_held, array) : EXIT_OK;
}

static void close_safetensors(archive_t *archive)
{
    state_t *s = archive->state;
    if (s)
        json_decref(s->header);
    free(s);
}

const archive_format safetensors_format = {open_safetensors, read_safetensors, close_safetensors};
