/* Writes result files whole or not at all. */
#ifndef SAVE_H
#define SAVE_H

#include "place.h"
#include "results.h"

typedef struct {
    const char *path;
    text_format format; /* without one, it is a .npy file of the one result */
    const record_t *records;
    size_t count;
    place_t place;
} save_t;

/* Writes the files beside their targets, and replaces none yet. Devices, pipes and standard output
 * are written directly. */
int save_begin(save_t *files, int count);

/* Always follows. It puts the files in place if `status` is EXIT_OK and standard output has taken
 * all that was written to it, and otherwise removes them. */
int save_end(save_t *files, int count, int status);

#endif
