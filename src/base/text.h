/* A growing string. Running out of memory is remembered, and checked once. */
#ifndef FCL_TEXT_H
#define FCL_TEXT_H

#include "base/base.h"

#include <stdarg.h>

typedef struct fcl_text {
    char *data; /* the owner frees it; NULL after a failure */
    size_t length, capacity;
    bool failed;
} fcl_text;

void fcl_text_add(fcl_text *text, const char *string);
void fcl_text_printf(fcl_text *text, const char *format, ...) FCL_PRINTF(2, 3);
void fcl_text_vprintf(fcl_text *text, const char *format, va_list args) FCL_PRINTF(2, 0);

/* As if memory had run out. */
void fcl_text_fail(fcl_text *text);

/* A new string for the caller to free, or NULL. */
char *fcl_format(const char *format, ...) FCL_PRINTF(1, 2);

#endif
