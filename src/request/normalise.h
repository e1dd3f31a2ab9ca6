/* Rewrites a request with the fewest axes, in memory order. Pure. */
#ifndef FCL_NORMALISE_H
#define FCL_NORMALISE_H

#include "request/request.h"

typedef struct {
    int64_t size;
    int64_t stride;         /* in the lead input; negative only if the family keeps its direction */
    int64_t in[MAX_INPUTS]; /* in each input */
    int64_t weight;         /* reduced: what a step adds to the logical index */
    int64_t out[FOLDCL_MAX_RESULTS]; /* the stride in each target that has the axis */
} fcl_axis;

/* Both lists have at least one axis. The smallest stride comes first, and
 * stride 0 last. Coordinate 0 is the lead's lowest offset, unless that stride is negative. */
typedef struct {
    fcl_axis kept[FOLDCL_MAX_RANK], reduced[FOLDCL_MAX_RANK];
    int kept_rank, reduced_rank;
    int lead;                     /* the input with most bytes, which the plan is made for */
    int64_t first_index;          /* the logical index at coordinate 0 */
    int64_t first_in[MAX_INPUTS]; /* the offset there in each input, */
    int64_t first_out[FOLDCL_MAX_RESULTS];   /* and in each target */
    int64_t rank_stride[FOLDCL_MAX_RESULTS]; /* between the results of a slice in each target */
    int64_t repeats[MAX_INPUTS]; /* of each element, which the strides count; or 0. See join.h. */
} fcl_problem;

int fcl_lead_input(const fcl_request *request);

void fcl_normalise(const fcl_request *request, fcl_problem *problem);

/* Has coordinates on one of the problem's axes count from its other end. */
void fcl_reverse_axis(fcl_axis *axis, fcl_problem *problem);

/* Merges each axis with those before it that it continues, and gives how many are left. */
int fcl_merge_neighbours(fcl_axis *axes, int count);

/* How many of the first reduced axes continue each other in the logical index. */
int fcl_ordered_axes(const fcl_problem *problem);

#endif
