/* Finds the names that a caller's OpenCL C defines, so that they can be kept
 * from the library's, from the built-in ones and from each other's. Pure. */
#ifndef FCL_SYMBOLS_H
#define FCL_SYMBOLS_H

#include "request/tokens.h"

typedef void (*fcl_symbol_fn)(void *user, fcl_name name, bool is_macro);

/* Visits each macro, and each function, type, tag and constant at file scope, in every branch of
 * an #if, and perhaps more than once. It does not see names that macros declare. */
void fcl_each_symbol(const char *source, fcl_symbol_fn visit, void *user);

/* Whether it would visit that name. */
bool fcl_defines(const char *source, fcl_name name);

#endif
