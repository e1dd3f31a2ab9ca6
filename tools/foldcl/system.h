/* Small things that the program needs from the operating system. This, mapping.h, place.h and
 * signals.h are implemented twice: in posix/ and in windows/. */
#ifndef SYSTEM_H
#define SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Call it first. */
void system_start(void);

/* Whether standard error is a terminal, on which a line can be overwritten. */
bool system_has_terminal(void);

/* The machine's, in bytes, or UINT64_MAX if that is unknown. */
uint64_t system_memory(void);

/* From a clock that never goes back. */
double system_seconds(void);

/* False unless it is a regular file. */
bool file_size(FILE *file, uint64_t *bytes);

/* Whether a byte can be read without waiting. */
bool file_has_more(FILE *file);

/* These leave the cause of a failure in errno. Flush the file before the last two. */
bool file_tell(FILE *file, uint64_t *position);
bool file_seek(FILE *file, uint64_t position);
bool file_resize(FILE *file, uint64_t bytes);
bool file_sync(FILE *file);

#endif
