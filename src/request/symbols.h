/* Finds the names that a caller's OpenCL C defines, so that they can be kept
 * from the library's and from each other's. Pure. */
#ifndef FCL_SYMBOLS_H
#define FCL_SYMBOLS_H

#include "base/base.h"

/* The length of the C name that `text` starts with, or 0. */
size_t fcl_name_length(const char *text);

typedef void (*fcl_symbol_fn)(void *user, const char *name, int length, bool is_macro);

/* Visits each macro, and each function, type, tag and constant at file scope,
 * perhaps more than once. It does not see names that macros declare. */
void fcl_each_symbol(const char *source, fcl_symbol_fn visit, void *user);

#endif
