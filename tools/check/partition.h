/* Sorts the elements of a trial's slice into its bins, for the reference. */
#ifndef CHECK_PARTITION_H
#define CHECK_PARTITION_H

#include "answers.h"

typedef struct {
    int64_t *starts;  /* of each bin among the members, and then their end */
    int64_t *members; /* their indices; NULL if only the bins' sizes were wanted */
} partition_t;

/* `binned` has the values of a histogram's map, or is NULL. The mask is left to the reference.
 * False if memory ran out. Close it either way. */
bool partition_open(const question_t *q, const void *binned, int64_t slice, bool only_sizes,
                    partition_t *p);
void partition_close(partition_t *p);

#endif
