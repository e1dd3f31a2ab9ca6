/* The working state of planning, which a family's `plan` passes to the kit's planners. */
#ifndef FCL_PLANNER_H
#define FCL_PLANNER_H

#include "device/policy.h"
#include "plan/schedule.h"
#include "request/normalise.h"

/* How a family's kernels read. */
typedef struct {
    bool one_output;   /* a vector never lies across outputs */
    bool one_row;      /* a vector never has two elements of one slice */
    bool packs;        /* a block may hold several whole slices */
    bool transposes;   /* short rows may be read side by side, even if it does not pack */
    bool keeps_heads;  /* runs are never peeled */
    bool fringes;      /* runs are always peeled, and it reads their ends as single elements */
    bool fills_blocks; /* it looks at a block's missing vectors */
    bool stores;       /* it stores the vectors too, so even single words should be aligned */
    bool unit_steps;   /* single elements are worth a program of their own if they are dense */
    bool wide_indices; /* they take 64 bits however short the slice is */
    int64_t pieces;    /* that the device cuts each slice into, at places of its choice; or 0 */
    int most_block;    /* elements in a block, unless more are forced; or 0 */
    const fcl_shape_kind *kind; /* of its tuning; NULL: as the shape says */
} fcl_reading;

typedef struct fcl_planner {
    const fcl_request *request;
    const fcl_problem *problem;
    const fcl_traits *traits;
    const fcl_policy *policy;
    foldcl_choices forced;     /* with what they imply filled in */
    const fcl_schedule *model; /* whose program must serve, or NULL: see fcl_plan_like */
    fcl_schedule *schedule;
    fcl_recipe *recipe;
    foldcl_error *error;
    int alignment;
    int element_bytes;   /* of the lead input */
    int64_t input_bytes; /* of all, counting broadcast elements each time */

    /* From fcl_plan_access. */
    fcl_reading reading;
    fcl_problem grouped; /* which `problem` may come to point to */
    fcl_aims aims;
    int run_axis;       /* the reduced axis that loads advance along */
    bool kept_is_inner; /* neighbouring workers are neighbours in memory */
    int64_t workers;
    int64_t workers_across; /* along the first kept axis */
    int64_t runs;           /* per worker */
    int64_t run_vectors;    /* per run, at most */

    int64_t element_turns; /* of the family's loops, for each element at worst */
} fcl_planner;

static inline const fcl_axis *fcl_run_of(const fcl_planner *p)
{
    return &p->problem->reduced[p->run_axis];
}

/* An axis's stride in an input, or after those in a target. */
static inline int64_t fcl_stride_in(const fcl_planner *p, const fcl_axis *axis, int place)
{
    const int inputs = p->request->input_count;
    return place < inputs ? axis->in[place] : axis->out[place - inputs];
}

/* How a group's work-items are shared out. All are powers of two, unless the group
 * is exactly `lanes` rows of `across`. */
typedef struct {
    int64_t group_size, lanes, across;
} fcl_team;

#endif
