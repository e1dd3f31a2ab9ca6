#include "npy.h"

#include <string.h>

#define STEP_BYTES (256 << 10)

int npy_read_header(source_t source, const unsigned char *start, size_t available, array_t *array,
                    size_t *size)
{
    unsigned char bytes[NPY_PREFIX + NPY_MAX_HEADER];
    array_header *header = &array->header;
    if (!(*size = npy_header_size(start, available, header)))
        return FAILED("%s: %s", array->name, header->fault);
    size_t got = 0;
    memcpy(bytes, start, NPY_PREFIX);
    TRY(source.read(source.from, array->name, bytes + NPY_PREFIX, *size - NPY_PREFIX, &got));
    if (got < *size - NPY_PREFIX)
        return FAILED("%s: the file is truncated in its header", array->name);
    if (npy_parse_header(bytes, *size, header))
        return EXIT_OK;
    if (!array->is_optional || !header->has_no_numbers)
        return FAILED("%s: %s", array->name, header->fault);
    caution("%s is left out: %s", array->name, header->fault);
    return EXIT_FAILED;
}

void npy_warn_of_rest(const char *name)
{
    caution("%s: the bytes after the array's data are ignored", name);
}

bool npy_write(FILE *to, const foldcl_tensor *tensor, const mapping_t *mapping)
{
    const size_t size = foldcl_dtype_size(tensor->dtype);
    /* A type that NumPy lacks is written as plain bytes. */
    const bool in_numpy = part_of(tensor->dtype) <= FOLDCL_F64 && tensor->dtype != FOLDCL_BF16;
    const int kind = !in_numpy ? 'V' : foldcl_dtype_name(tensor->dtype)[0];
    const int order = size == 1 || kind == 'V' ? '|' : is_little_endian() ? '<' : '>';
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
