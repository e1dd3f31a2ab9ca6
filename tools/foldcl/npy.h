/* NumPy's .npy files, formats 1 to 3. */
#ifndef NPY_H
#define NPY_H

#include "mapping.h"

#define NPY_MAX_HEADER 65536
/* Enough for npy_header_size. */
#define NPY_PREFIX 12

typedef struct {
    foldcl_dtype dtype; /* for raw items, one of their size */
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
    void *data;        /* in the host's byte order */
    mapping_t mapping; /* that it lies in, if any */
    FILE *source;      /* the file itself, while it is mapped */
} npy_file;

/* "-" is standard input. Data that cannot be used where it lies is copied, to a
 * temporary file if it has over `most_held` bytes. Close it even after a failure. */
int npy_open(const char *path, uint64_t most_held, npy_file *file);
void npy_close(npy_file *file);

/* Warns if bytes follow the data that has been read from standard input. Other files are checked
 * as they are opened. */
void npy_check_end_of_stdin(void);

/* Fails if the file has been cut short since it was opened. */
int npy_check_whole(const npy_file *file, const char *path);

/* The tensor is row-major, in host memory or in `mapping`. False leaves the cause in errno. */
bool npy_write(FILE *to, const foldcl_tensor *tensor, const mapping_t *mapping);

#endif
