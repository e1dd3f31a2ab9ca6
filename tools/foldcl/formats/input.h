/* Opens what a FILE on the command line names: "-", a path, or ARCHIVE:NAME. A file's first bytes
 * tell its format. */
#ifndef INPUT_H
#define INPUT_H

#include "archive.h"
#include "npy.h"

typedef struct {
    uint64_t most_held; /* see array_copy */
    item_type_t raw;    /* if it has a dtype: that of a file for which input_is_raw */
} input_options;

/* Close it even after a failure. It must not move while it is open. */
typedef struct {
    char *path;
    const char *wanted; /* the NAME, or NULL */
    input_options options;
    const archive_format *format; /* NULL unless it is an archive */
    archive_t archive;
    size_t first, count; /* the archive's arrays that are meant; otherwise 0 and 1 */
    bool is_raw;
    FILE *file; /* otherwise; its `prefix` has been read */
    unsigned char prefix[NPY_PREFIX];
    size_t prefix_size;
} input_t;

/* Whether --raw applies: to all but the names of the other formats. */
bool input_is_raw(const char *operand);

/* Without a NAME, it means all of an archive's arrays. */
int input_open(const char *operand, const input_options *options, input_t *input);

/* Reads one of its `count` arrays, once. The array may outlast the input. */
int input_read(input_t *input, size_t number, array_t *array);

/* That array's name in its archive, or NULL. */
const char *input_name(const input_t *input, size_t number);

/* "PATH:NAME", or without a name the path. It is to be freed, or NULL if memory ran out. */
char *join_names(const char *path, const char *name);

void input_close(input_t *input);

/* All of those, for an operand that must mean one array. */
int input_read_one(const char *operand, const input_options *options, array_t *array);

/* Warns if bytes follow the data that has been read from standard input. Other files are checked
 * as they are read. */
void input_check_end_of_stdin(void);

#endif
