/* The names of operators, forms and methods, in any case. */
#ifndef OPERATORS_H
#define OPERATORS_H

#include "cli.h"
#include "words.h"

bool op_named(const char *name, foldcl_op *op);

/* The form of that name, or none. */
foldcl_form form_named(const char *name);

/* The operator of a scan that NumPy or PyTorch has a name for, or NULL. */
const char *scan_named(const char *name);

void guess_forms(guess_t *guess);

/* These report a wrong name. `what` is the option or the place in a file. */
int parse_ops(const char *what, const char *text, foldcl_op *ops, int *count);
int parse_method(const char *what, const char *text, foldcl_method *method);

#endif
