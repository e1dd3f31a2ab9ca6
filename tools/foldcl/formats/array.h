/* An array from a file of any format: where it lies, or copied if it cannot be used there. */
#ifndef ARRAY_H
#define ARRAY_H

#include "mapping.h"
#include "types.h"

typedef struct {
    item_type_t type;
    bool fortran;
    int rank;
    int64_t shape[FOLDCL_MAX_RANK];
    int64_t count;
    char fault[200];
    bool has_no_numbers; /* the fault is that its items are text, objects or structs */
} array_header;

/* Sets the fault, and gives false. */
bool header_fault(array_header *header, const char *format, ...) PRINTS(2, 3);

/* Adds a last axis, to a header that starts with rank 0 and count 1. False sets the fault. */
bool header_add_axis(array_header *header, int64_t size);

static inline uint64_t header_data_bytes(const array_header *header)
{
    return (uint64_t)header->count * foldcl_dtype_size(header->type.dtype);
}

/* Start it zeroed, and close it even after a failure. */
typedef struct {
    char *name;       /* for messages */
    bool is_optional; /* if it has no numbers, that is a failure with only a warning */
    array_header header;
    void *data;        /* in the host's byte order, but perhaps not aligned */
    mapping_t mapping; /* that it lies in, if any */
    FILE *file;        /* the file itself, while it is mapped */
} array_t;

/* Bytes that come in order. */
typedef struct {
    /* It gets fewer than are wanted only at the end, and reports a failure under `name`. */
    int (*read)(void *from, const char *name, void *to, size_t wanted, size_t *got);
    void *from;
} source_t;

source_t source_of_file(FILE *file);

/* The calls below get the data of an array that has its name and its header. A copy of over
 * `most_held` bytes goes to a temporary file. */
int array_copy(source_t source, uint64_t most_held, array_t *array);

/* The data is at `start` in a regular file, which the array then has to close. */
int array_take(FILE *file, uint64_t start, uint64_t most_held, array_t *array);

/* Copies all that a pipe holds to a temporary file. Close that even after a failure. */
int array_spool(FILE *from, const array_t *array, FILE **spool);

/* Fails if the data needs more bytes than it `has`. */
int array_check_room(const array_t *array, uint64_t has);

/* Fails if the file has been cut short since it was opened. */
int array_check_whole(const array_t *array);

/* An element that is not complex. */
double array_number(const array_t *array, int64_t at);

void array_close(array_t *array);

#endif
