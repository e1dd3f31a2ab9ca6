#include "npy.h"

#include "signals.h"
#include "system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define STEP_BYTES (256 << 10)

static int read_header(FILE *from, const char *path, npy_header *header, size_t *size)
{
    unsigned char bytes[NPY_PREFIX + NPY_MAX_HEADER];
    const size_t got = fread(bytes, 1, NPY_PREFIX, from);
    if (ferror(from))
        return FAILED("cannot read %s: %s", path, strerror(errno));
    if (!(*size = npy_header_size(bytes, got, header)))
        return FAILED("%s: %s", path, header->fault);
    if (fread(bytes + got, 1, *size - got, from) != *size - got)
        return FAILED("%s: the file is truncated in its header", path);
    return npy_parse_header(bytes, *size, header) ? EXIT_OK : FAILED("%s: %s", path, header->fault);
}

static int report_short(const char *path, uint64_t has, uint64_t needs)
{
    return FAILED("%s: the file is truncated: its shape needs %" PRIu64
                  " bytes of data, but it has "
                  "%" PRIu64,
                  path, needs, has);
}

static int report_unread(FILE *from, const char *path, uint64_t has, uint64_t needs)
{
    return ferror(from) ? FAILED("cannot read %s: %s", path, strerror(errno))
                        : report_short(path, has, needs);
}

/* Memory grows with what arrives, since a pipe's header may claim anything. */
static int read_stream(FILE *from, const char *path, size_t bytes, npy_file *file)
{
    for (size_t has = 0; has < bytes;) {
        const size_t step = bytes - has < has + (1 << 20) ? bytes - has : has + (1 << 20);
        char *grown = realloc(file->data, has + step);
        if (!grown)
            return FAILED("%s: no memory for %zu bytes", path, bytes);
        file->data = grown;
        const size_t got = fread(grown + has, 1, step, from);
        has += got;
        if (got < step)
            return report_unread(from, path, has, bytes);
    }
    return EXIT_OK;
}

static void swap_bytes(unsigned char *data, size_t bytes, size_t size)
{
    for (size_t at = 0; data && at < bytes; at += size) {
        for (size_t i = 0; i < size / 2; i++) {
            const unsigned char byte = data[at + i];
            data[at + i] = data[at + size - 1 - i];
            data[at + size - 1 - i] = byte;
        }
    }
}

static int copy_data(FILE *from, const char *path, size_t bytes, const npy_header *header, FILE *to)
{
    static unsigned char step[STEP_BYTES];
    for (size_t has = 0; has < bytes;) {
        const size_t wanted = bytes - has < sizeof step ? bytes - has : sizeof step;
        const size_t got = fread(step, 1, wanted, from);
        has += got;
        if (got < wanted)
            return report_unread(from, path, has, bytes);
        if (header->swapped)
            swap_bytes(step, got, foldcl_dtype_size(part_of(header->dtype)));
        if (fwrite(step, 1, got, to) != got || fflush(to) != 0)
            return FAILED("cannot copy %s to a temporary file: %s", path, strerror(errno));
    }
    return EXIT_OK;
}

static int spool(FILE *from, const char *path, size_t bytes, npy_file *file)
{
    FILE *to = open_temporary();
    if (!to)
        return FAILED("cannot make a temporary file for %s in %s: %s", path, TEMPORARY_FOLDER,
                      strerror(errno));
    int status = copy_data(from, path, bytes, &file->header, to);
    if (status == EXIT_OK && !mapping_open(to, bytes, false, &file->mapping))
        status = FAILED("cannot map a copy of %s: %s", path, strerror(errno));
    fclose(to);
    file->data = file->mapping.base;
    return status;
}

static int read_file(FILE *from, const char *path, uint64_t most_held, npy_file *file)
{
    size_t start = 0;
    TRY(read_header(from, path, &file->header, &start));
    const size_t size = foldcl_dtype_size(file->header.dtype);
    const uint64_t bytes = (uint64_t)file->header.count * size;
    uint64_t length = 0;
    const bool regular = from != stdin && file_size(from, &length);
    if (regular && length - start < bytes)
        return report_short(path, length - start, bytes);
    if (bytes > SIZE_MAX / 2)
        return FAILED("%s: too large for this machine's addresses", path);
    if (regular && !file->header.swapped && start % size == 0 &&
        mapping_open(from, start + (size_t)bytes, false, &file->mapping)) {
        file->data = file->mapping.base + start;
        file->source = from;
        signals_name_input(&file->mapping, path);
        return file_seek(from, start + bytes) ? EXIT_OK : report_unread(from, path, 0, bytes);
    }
    if (bytes > most_held)
        return spool(from, path, (size_t)bytes, file);
    TRY(read_stream(from, path, (size_t)bytes, file));
    if (file->header.swapped)
        swap_bytes(file->data, (size_t)bytes, foldcl_dtype_size(part_of(file->header.dtype)));
    return EXIT_OK;
}

/* It never waits, since the writer of a pipe may be waiting for the results. */
static void check_end(FILE *from, const char *path)
{
    if (file_has_more(from))
        caution("%s: the bytes after the array's data are ignored", path);
}

void npy_check_end_of_stdin(void)
{
    check_end(stdin, "standard input");
}

int npy_check_whole(const npy_file *file, const char *path)
{
    uint64_t length = 0;
    if (file->source && file_size(file->source, &length) && length < file->mapping.size)
        return FAILED("%s: the file was cut short during the run", path);
    return EXIT_OK;
}

int npy_open(const char *path, uint64_t most_held, npy_file *file)
{
    memset(file, 0, sizeof *file);
    if (strcmp(path, "-") == 0)
        return read_file(stdin, "standard input", most_held, file);
    FILE *from = fopen(path, "rb");
    if (!from)
        return FAILED("cannot open %s: %s", path, strerror(errno));
    const int status = read_file(from, path, most_held, file);
    if (status == EXIT_OK)
        check_end(from, path);
    if (!file->source)
        fclose(from);
    return status;
}

void npy_close(npy_file *file)
{
    if (!file->mapping.base)
        free(file->data);
    if (file->source)
        fclose(file->source);
    mapping_close(&file->mapping);
    memset(file, 0, sizeof *file);
}

bool npy_write(FILE *to, const foldcl_tensor *tensor, const mapping_t *mapping)
{
    const uint16_t one = 1;
    const size_t size = foldcl_dtype_size(tensor->dtype);
    /* A type that NumPy lacks is written as plain bytes. */
    const bool in_numpy = part_of(tensor->dtype) <= FOLDCL_F64 && tensor->dtype != FOLDCL_BF16;
    const int kind = !in_numpy ? 'V' : foldcl_dtype_name(tensor->dtype)[0];
    const int order = size == 1 || kind == 'V' ? '|' : *(const unsigned char *)&one ? '<' : '>';
    char shape[FOLDCL_MAX_RANK * 24] = "", header[sizeof shape + 128];
    size_t count = 1;
    for (int axis = 0; axis < tensor->rank; axis++) {
        const size_t used = strlen(shape);
        snprintf(shape + used, sizeof shape - used, "%s%" PRId64 "%s", axis ? ", " : "",
                 tensor->shape[axis], tensor->rank == 1 ? "," : "");
        count *= (size_t)tensor->shape[axis];
    }
    const int length = snprintf(header, sizeof header,
                                "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (%s), }",
                                order, kind, size, shape);
    /* The data starts at a multiple of 64 bytes. */
    const int padded = (10 + length + 1 + 63) / 64 * 64 - 10;
    bool written = fprintf(to, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, padded & 0xff, padded >> 8,
                           padded - 1, header) > 0;
    for (size_t at = 0, bytes = size * count; written && at < bytes; at += STEP_BYTES) {
        const size_t step = bytes - at < STEP_BYTES ? bytes - at : STEP_BYTES;
        written = fwrite((const char *)tensor->data + at, 1, step, to) == step;
        mapping_shed(mapping);
    }
    return written;
}
