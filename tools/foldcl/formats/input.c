#include "input.h"

#include "foreign.h"
#include "quote.h"
#include "system.h"
#include "words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *suffix, *library;
    const archive_format *format; /* NULL if it is left out of this build */
} archive_kind;

static const archive_kind npz = {".npz", "libzip",
#ifdef HAVE_NPZ
                                 &npz_format
#endif
};
static const archive_kind safetensors = {".safetensors", "Jansson",
#ifdef HAVE_SAFETENSORS
                                         &safetensors_format
#endif
};

static const char *shown_path(const input_t *input)
{
    return strcmp(input->path, "-") == 0 ? "standard input" : input->path;
}

/* The length of the operand up to the colon after an archive's suffix, or else all of it. */
static size_t length_of_path(const char *operand)
{
    const char *at = operand;
    for (; *at; at++)
        if (starts_with(at, ".npz:") || starts_with(at, ".safetensors:"))
            return (size_t)(strchr(at, ':') - operand);
    return (size_t)(at - operand);
}

bool input_is_raw(const char *operand)
{
    return !operand[length_of_path(operand)] && !ends_with(operand, ".npy") &&
           !ends_with(operand, npz.suffix) && !ends_with(operand, safetensors.suffix);
}

/* Paths and names can both have colons. The whole operand is tried first, and then the part before
 * each colon. */
static int open_path(const char *operand, input_t *input)
{
    char *path = input->path = strdup(operand);
    if (!path)
        return FAILED("out of memory");
    if ((input->file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb")))
        return EXIT_OK;
    int cause = errno;
    for (char *colon = path; (colon = strchr(colon, ':')); *colon++ = ':') {
        *colon = 0;
        if ((input->file = fopen(path, "rb"))) {
            input->wanted = colon[1] ? colon + 1 : NULL;
            return EXIT_OK;
        }
        cause = strlen(path) == length_of_path(operand) ? errno : cause;
    }
    return FAILED("cannot open %.*s: %s", (int)length_of_path(operand), operand, strerror(cause));
}

static const archive_kind *kind_of_archive(const input_t *input)
{
    const unsigned char *start = input->prefix;
    const bool has_brace = input->prefix_size > 8 && start[8] == '{';
    if (has_brace &&
        (memcmp(start + 4, "\0\0\0", 4) == 0 || ends_with(input->path, ".safetensors")))
        return &safetensors;
    return memcmp(start, "PK\3\4", 4) == 0 || memcmp(start, "PK\5\6", 4) == 0 ? &npz : NULL;
}

/* Whether the file can be mapped. */
static bool is_regular(const input_t *input, uint64_t *size)
{
    return input->file != stdin && file_size(input->file, size);
}

static int open_archive(const archive_kind *kind, input_t *input)
{
    const char *path = shown_path(input);
    uint64_t size = 0;
    if (!kind->format)
        return FAILED("%s is a %s file, which this build of foldcl cannot read: build it with %s, "
                      "or save the array as .npy",
                      path, kind->suffix, kind->library);
    if (!is_regular(input, &size))
        return FAILED(
            "%s holds a %s file, which cannot come through a pipe or standard input: give its path",
            path, kind->suffix);
    input->format = kind->format;
    input->archive.path = path;
    TRY(input->format->open(&input->archive));
    if (!input->archive.count)
        return FAILED("%s holds no arrays", path);
    input->count = input->wanted ? 1 : input->archive.count;
    return input->wanted ? archive_find(&input->archive, input->wanted, &input->first) : EXIT_OK;
}

static int refuse_foreign(const input_t *input)
{
    unsigned char start[FOREIGN_PREFIX];
    size_t size = input->prefix_size;
    memcpy(start, input->prefix, size);
    /* The writer of a pipe may be waiting for the results. */
    while (size < sizeof start && file_has_more(input->file))
        start[size++] = (unsigned char)getc(input->file);
    const foreign_t foreign = foreign_file(start, size);
    return FAILED("%s is %s, without the magic string of .npy, .npz or .safetensors: %s",
                  shown_path(input), foreign.kind, foreign.advice);
}

int input_open(const char *operand, const input_options *options, input_t *input)
{
    *input = (input_t){.options = *options, .count = 1};
    TRY(open_path(operand, input));
    const char *path = shown_path(input);
    input->is_raw = options->raw.dtype && !input->wanted && input_is_raw(operand);
    if (input->is_raw)
        return EXIT_OK;
    const source_t source = source_of_file(input->file);
    TRY(source.read(source.from, path, input->prefix, sizeof input->prefix, &input->prefix_size));
    if (!input->prefix_size)
        return FAILED("%s: the file is empty", path);
    if (npy_starts(input->prefix, input->prefix_size))
        return input->wanted
                   ? FAILED("%s is a .npy file, whose one array has no name: leave out :%s", path,
                            input->wanted)
                   : EXIT_OK;
    const archive_kind *kind = kind_of_archive(input);
    return kind ? open_archive(kind, input) : refuse_foreign(input);
}

static FILE *give_up_file(input_t *input)
{
    FILE *file = input->file;
    input->file = NULL;
    return file;
}

static int read_npy(input_t *input, array_t *array)
{
    const source_t source = source_of_file(input->file);
    size_t start = 0;
    uint64_t size = 0;
    TRY(npy_read_header(source, input->prefix, input->prefix_size, array, &start));
    const bool regular = is_regular(input, &size);
    TRY(regular ? array_take(give_up_file(input), start, input->options.most_held, array)
                : array_copy(source, input->options.most_held, array));
    /* It never waits, since the writer of a pipe may be waiting for the results. */
    if (regular ? size > start + header_data_bytes(&array->header)
                : input->file != stdin && file_has_more(input->file))
        npy_warn_of_rest(array->name);
    return EXIT_OK;
}

static void warn_of_header(FILE *file, const char *name)
{
    unsigned char start[FOREIGN_PREFIX];
    const size_t size = file_seek(file, 0) ? fread(start, 1, sizeof start, file) : 0;
    const char *kind = size >= NPY_PREFIX && npy_starts(start, size)
                           ? "a .npy file"
                           : foreign_by_signature(start, size).kind;
    if (kind)
        caution("%s seems to be %s, but --raw reads all its bytes as numbers", name, kind);
}

static int read_raw(input_t *input, array_t *array)
{
    uint64_t size = 0;
    if (!is_regular(input, &size)) {
        FILE *from = give_up_file(input);
        const int status = array_spool(from, array, &input->file);
        if (from != stdin)
            fclose(from);
        TRY(status);
        file_size(input->file, &size);
    }
    warn_of_header(input->file, array->name);
    const item_type_t type = input->options.raw;
    const size_t item = foldcl_dtype_size(type.dtype);
    array->header = (array_header){type, .count = 1};
    if (size % item)
        return FAILED("%s has %" PRIu64 " bytes, which is no whole number of %s items of %zu bytes",
                      array->name, size, foldcl_dtype_name(type.dtype), item);
    if (!header_add_axis(&array->header, (int64_t)(size / item)))
        return FAILED("%s: %s", array->name, array->header.fault);
    return array_take(give_up_file(input), 0, input->options.most_held, array);
}

const char *input_name(const input_t *input, size_t number)
{
    return input->format ? input->archive.names[input->first + number] : NULL;
}

int input_read(input_t *input, size_t number, array_t *array)
{
    char *whole = join_names(shown_path(input), input_name(input, number));
    *array = (array_t){whole ? printable(whole) : NULL, .is_optional = input->count > 1};
    free(whole);
    if (!array->name)
        return FAILED("out of memory");
    if (input->format)
        return input->format->read(&input->archive, input->first + number, input->options.most_held,
                                   array);
    return input->is_raw ? read_raw(input, array) : read_npy(input, array);
}

char *join_names(const char *path, const char *name)
{
    const size_t size = strlen(path) + (name ? strlen(name) : 0) + 2;
    char *joined = malloc(size);
    if (joined)
        snprintf(joined, size, "%s%s%s", path, name ? ":" : "", name ? name : "");
    return joined;
}

void input_close(input_t *input)
{
    if (input->format)
        input->format->close(&input->archive);
    if (input->file && input->file != stdin)
        fclose(input->file);
    free(input->archive.names);
    free(input->path);
    memset(input, 0, sizeof *input);
}

int input_read_one(const char *operand, const input_options *options, array_t *array)
{
    input_t input;
    int status = input_open(operand, options, &input);
    if (status == EXIT_OK && input.count > 1)
        status = archive_find(&input.archive, NULL, &input.first);
    if (status == EXIT_OK)
        status = input_read(&input, 0, array);
    input_close(&input);
    return status;
}

void input_check_end_of_stdin(void)
{
    if (file_has_more(stdin))
        npy_warn_of_rest("standard input");
}
