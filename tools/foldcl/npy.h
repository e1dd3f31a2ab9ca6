/* NumPy's .npy files, formats 1 to 3. */
#ifndef NPY_H
#define NPY_H

#include "cli.h"

#include <stdio.h>

#define NPY_MAX_HEADER 65536
/* Enough for npy_header_size. */
#define NPY_PREFIX 12

typedef struct {
    foldcl_dtype dtype; /* bf16 for raw 2-byte items */
    bool raw;           /* they have no type of their own */
    bool swapped, fortran;
    int rank;
    int64_t shape[FOLDCL_MAX_RANK];
    int64_t count;
    char fault[160];
} npy_header;

/* The bytes before the data, or 0 with the fault set. */
size_t npy_header_size(const unsigned char *start, size_t available, npy_header *header);

/* Parses those bytes. False sets the fault. */
bool npy_parse_header(const unsigned char *start, size_t size, npy_header *header);

typedef struct {
    npy_header header;
    void *data; /* in the host's byte order */
    void *mapping;
    size_t mapped;
} npy_file;

/* "-" is standard input. Close it even after a failure. */
int npy_open(const char *path, npy_file *file);
void npy_close(npy_file *file);

/* The tensor is row-major, in host memory. False leaves the cause in errno. */
bool npy_write(FILE *to, const foldcl_tensor *tensor);

#endif
