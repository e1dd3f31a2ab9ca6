/* Memory that is backed by a file, so that the program need not hold it all. */
#ifndef MAPPING_H
#define MAPPING_H

#include "cli.h"

#include <stdio.h>

/* All zero is none. */
typedef struct {
    char *base;
    size_t size;
} mapping_t;

/* These leave the cause of a failure in errno. The file may be closed afterwards. */
bool mapping_open(FILE *file, size_t size, bool writable, mapping_t *mapping);
bool mapping_open_temporary(size_t size, mapping_t *mapping);

/* A new file in TEMPORARY_FOLDER that is gone once it is closed and no longer mapped, or NULL. */
#ifdef _WIN32
#define TEMPORARY_FOLDER "%TEMP%"
#else
#define TEMPORARY_FOLDER "$TMPDIR or /tmp"
#endif
FILE *open_temporary(void);

/* Gives back its memory. The contents come from the file again when they are used. */
void mapping_shed(const mapping_t *mapping);

void mapping_close(mapping_t *mapping);

#endif
