/* Writes every value of some records: one with no name, or any number above 0 with names. False
 * leaves the cause in errno. */
#ifndef TEXT_H
#define TEXT_H

#include "results.h"

bool json_write(FILE *to, const record_t *records, size_t count);
bool csv_write(FILE *to, const record_t *records, size_t count);

/* Call it for each element in turn, so that the pages of a large result are given back. */
static inline void shed_now_and_then(const result_t *result, int64_t done)
{
    if (done % (1 << 16) == 0)
        mapping_shed(&result->mapping);
}

#endif
