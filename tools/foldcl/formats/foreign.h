/* Names the files that the program does not read, and says what to do with them. Pure. */
#ifndef FOREIGN_H
#define FOREIGN_H

#include <stddef.h>

/* So many of a file's first bytes tell what it is. */
#define FOREIGN_PREFIX 1024

typedef struct {
    const char *kind, *advice; /* as in "FILE is KIND: ADVICE" */
} foreign_t;

/* By its signature. The kind is NULL if it has none. */
foreign_t foreign_by_signature(const unsigned char *start, size_t size);

/* The same, or else whether it is text. It always has a kind. */
foreign_t foreign_file(const unsigned char *start, size_t size);

#endif
