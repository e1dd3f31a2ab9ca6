/* Copies out the elements of a slice that take part, so that the reference need know of neither
 * masks nor last_index. */
#ifndef CHECK_SIFT_H
#define CHECK_SIFT_H

#include "reference.h"

typedef struct {
    slice_t slice; /* dense on one axis */
    int64_t
        *indices; /* that each of its elements had. This starts the one allocation, to be freed. */
    double *room; /* for a double for each */
} sifted_t;

/* Some of a slice's elements, by their indices in rising order. */
typedef struct {
    const int64_t *indices;
    int64_t count;
} members_t;

/* It looks only at the `members`, unless that is NULL. `mask` is NULL, or a slice of bool with the
 * same shape. For last_index the order is reversed. Complex elements with a NaN are left out if the
 * output skips those. False if memory ran out. */
bool sift(const slice_t *slice, const members_t *members, const slice_t *mask,
          const foldcl_output *output, sifted_t *sifted);

#endif
