/* Spreads checking and data generation over the host's cores. */
#ifndef CHECK_PARALLEL_H
#define CHECK_PARALLEL_H

#include <stdint.h>

typedef void (*range_fn)(void *user, int64_t begin, int64_t end);

/* Covers 0 to `count`, on one thread if `work` (in elements) is small. */
void parallel_for(int64_t count, int64_t work, range_fn run, void *user);

#endif
