/* Reads the value of --param. */
#ifndef PARAMETER_H
#define PARAMETER_H

#include "cli.h"

/* NAME[:TYPE]=VALUE. With no type, a whole number is i32 if it fits, and any other number is of
 * type `real`. The parameter's name is kept in `name`. */
int read_parameter(const char *text, foldcl_dtype real, char *name, size_t capacity,
                   foldcl_parameter *parameter);

#endif
