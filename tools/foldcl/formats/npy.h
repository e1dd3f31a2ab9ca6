/* NumPy's .npy files, formats 1 to 3. */
#ifndef NPY_H
#define NPY_H

#include "array.h"

#define NPY_MAX_HEADER 65536
/* Enough for npy_header_size. */
#define NPY_PREFIX 12

/* Whether a file that starts so can be one. */
bool npy_starts(const unsigned char *start, size_t available);

/* The bytes before the data, or 0 with the fault set. */
size_t npy_header_size(const unsigned char *start, size_t available, array_header *header);

/* Parses those bytes. False sets the fault. */
bool npy_parse_header(const unsigned char *start, size_t size, array_header *header);

/* Reads the rest of a header, of whose first NPY_PREFIX bytes `start` has those that there were.
 * It gives its `size`. */
int npy_read_header(source_t source, const unsigned char *start, size_t available, array_t *array,
                    size_t *size);

/* For a file that goes on after its data. */
void npy_warn_of_rest(const char *name);

/* The tensor is row-major, in host memory or in `mapping`. False leaves the cause in errno. */
bool npy_write(FILE *to, const foldcl_tensor *tensor, const mapping_t *mapping);

#endif
