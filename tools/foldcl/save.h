/* Writes result files whole or not at all. */
#ifndef SAVE_H
#define SAVE_H

#include "mapping.h"

typedef struct {
    const char *path;
    const foldcl_tensor *tensor;
    const mapping_t *mapping; /* that its data may lie in */
} save_t;

/* No file is replaced until all are written. Devices and pipes, and "-" for
 * standard output, are written directly. */
int save_all(const save_t *files, int count);

#endif
