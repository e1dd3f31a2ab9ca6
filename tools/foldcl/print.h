/* Prints results as nested lists, shortened when long. */
#ifndef PRINT_H
#define PRINT_H

#include "cli.h"

/* The tensor is row-major, in host memory. `label` may be NULL. */
void print_tensor(const char *label, const foldcl_tensor *tensor);

#endif
