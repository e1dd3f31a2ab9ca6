/* A file that holds arrays by name. Each format needs a library, so it may be left out of a build.
 */
#ifndef ARCHIVE_H
#define ARCHIVE_H

#include "array.h"

typedef struct {
    const char *path;
    const char **names; /* in the file's order, and all different. The state holds their text. */
    size_t count;
    void *state; /* the format's own */
} archive_t;

typedef struct {
    /* It is given the path of a regular file. */
    int (*open)(archive_t *archive);
    /* The array has its name, and may outlast the archive. */
    int (*read)(const archive_t *archive, size_t number, uint64_t most_held, array_t *array);
    /* Follows `open`, even after a failure. It frees the state. */
    void (*close)(archive_t *archive);
} archive_format;

extern const archive_format npz_format, safetensors_format;

/* For a format: makes room for the names. */
int archive_reserve(archive_t *archive, uint64_t count);

/* For a format: as array_take, from the archive's file. */
int archive_take(const archive_t *archive, uint64_t start, uint64_t most_held, array_t *array);

/* Finds the array of that name. If there is none, or the name is NULL, it fails and lists them. */
int archive_find(const archive_t *archive, const char *name, size_t *number);

#endif
