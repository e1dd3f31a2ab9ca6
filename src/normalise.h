/* Step 2: rewrites a request with the fewest axes, in memory order. Pure. */
#ifndef FCL_NORMALISE_H
#define FCL_NORMALISE_H

#include "validate.h"

typedef struct {
    int64_t size;
    int64_t stride;                  /* never negative */
    int64_t weight;                  /* reduced: what a step adds to the logical index */
    int64_t out[FOLDCL_MAX_RESULTS]; /* kept: the stride in each target */
} fcl_axis;

/* Both lists have at least one axis. The smallest stride comes first, and
 * stride 0 last. Coordinate 0 of every axis is the input's lowest offset. */
typedef struct {
    fcl_axis kept[FOLDCL_MAX_RANK], reduced[FOLDCL_MAX_RANK];
    int kept_rank, reduced_rank;
    int64_t first_index;                   /* the logical index at coordinate 0 */
    int64_t first_out[FOLDCL_MAX_RESULTS]; /* and the offset in each target */
    int64_t rank_stride[2];                /* top-k: between ranks in each target */
} fcl_problem;

void fcl_normalise(const fcl_request *request, fcl_problem *problem);

#endif
