/* Prints results for people: as nested lists, shortened when long, or as a table. */
#ifndef PRINT_H
#define PRINT_H

#include "results.h"

/* There is one record with no name, or any number above 0 with names. */
int print_records(const record_t *records, size_t count);

#endif
