/* Where a result file goes. It is written beside its target, which it then replaces in one step. */
#ifndef PLACE_H
#define PLACE_H

#include "cli.h"

#include <stdio.h>

/* Start it zeroed. Both are to be freed. */
typedef struct {
    char *target;    /* the path with symbolic links followed */
    char *temporary; /* beside that; NULL unless it exists */
} place_t;

/* Whether writing to one path would lose what is written to the other. "-" is standard output. */
bool place_collides(const char *path, const char *other);

/* Opens a temporary file, which signals_set_temporary is given under `number`. A device or a pipe
 * is opened itself. Both calls leave the cause of a failure in errno. */
FILE *place_open(const char *path, int number, place_t *place);
bool place_replace(const place_t *place);

#endif
