/* Asks the reference about the prefixes of a scan's slices. */
#ifndef CHECK_PREFIXES_H
#define CHECK_PREFIXES_H

#include "answers.h"

/* Gets where a result lies, and its answers as find_answers gives them. Those are NULL for a prefix
 * that is not in the sample. It says whether to go on. */
typedef bool (*prefix_check)(void *user, int64_t slice, int64_t position, int64_t at,
                             answer_t *answers);

/* Goes through every result of a slice or a segment, and those of any elements beside it that are
 * in no segment. Sums, minima and maxima have a running reference, which answers for them all. For
 * other operators the plain one answers for the first 48 prefixes and the last, and between them
 * for a sample. False if memory ran out. */
bool answer_prefixes(const question_t *q, int64_t number, prefix_check check, void *user);

#endif
