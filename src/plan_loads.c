/* Chooses how each input's units are loaded. */
#include "planner.h"

/* Whether the strides that lead from one unit to another are multiples of
 * `step` away from those of the input `like`, or from 0 if that is -1. */
static bool steps_match(const fcl_planner *p, int input, int like, int step)
{
    const fcl_recipe *r = p->recipe;
    const fcl_problem *problem = p->problem;
    const bool along = r->columns == 1, across = r->columns == r->vector && !r->packed;
    bool match = p->alignment >= step;
    for (int a = along ? 0 : 1; a < problem->kept_rank + problem->reduced_rank; a++) {
        const int reduced = a - problem->kept_rank;
        const fcl_axis *axis = reduced < 0 ? &problem->kept[a] : &problem->reduced[reduced];
        if (reduced != p->run_axis || across)
            match = match && (axis->in[input] - (like < 0 ? 0 : axis->in[like])) % step == 0;
    }
    return match;
}

static fcl_load misaligned_load(const fcl_planner *p, int input)
{
    const int size = fcl_dtype_of(p->request->views[input].dtype)->size;
    const int bytes = p->recipe->vector * size;
    return size < 4 && bytes >= 4 && bytes <= GPU_LOAD_BYTES ? LOAD_SHIFTED : LOAD_LOOSE;
}

static fcl_load lead_load(fcl_planner *p)
{
    fcl_recipe *r = p->recipe;
    const int bytes = r->vector * p->element_bytes;
    const bool segmented_rows = p->request->segmented && r->columns == 1;
    /* Rows that do not fill a vector evenly are loaded a power of two at a time. */
    const bool even = r->vector % r->columns == 0;
    const int step = even ? r->vector : (int)floor_pow2(r->rows);
    /* Single words gain too little from alignment to be worth more programs. */
    const bool pays = even ? bytes != 4 || r->packed : step * p->element_bytes >= 4;
    if (pays && !segmented_rows && steps_match(p, r->lead, -1, step)) {
        r->rows = even ? r->rows : step;
        p->schedule->alignment[r->lead] = step;
        return LOAD_ALIGNED;
    }
    /* Peeling costs a run one more load, which only a long one can spare. */
    r->peels = segmented_rows || (r->columns == 1 && bytes != 4 && !p->request->k &&
                                  p->problem->reduced[p->run_axis].size >= 32 * (int64_t)r->vector);
    return r->peels ? LOAD_ALIGNED : misaligned_load(p, r->lead);
}

/* Another input is aligned if its units are, or if peeling the lead makes them so. */
static fcl_load other_load(fcl_planner *p, int input)
{
    const fcl_recipe *r = p->recipe;
    const int64_t run = p->problem->reduced[p->run_axis].in[input],
                  kept = p->problem->kept[0].in[input];
    if (r->vector == 1)
        return LOAD_GATHER;
    if ((r->rows == 1 || run == 0) && (r->columns == 1 || kept == 0))
        return LOAD_SPLAT;
    const bool dense = r->packed
                           ? (run == 1 || r->unroll == 1) && kept == r->unroll
                           : (r->rows == 1 || run == r->columns) && (r->columns == 1 || kept == 1);
    if (!dense)
        return LOAD_GATHER;
    if (p->traits->cpu || p->alignment == 0)
        return LOAD_LOOSE;
    p->schedule->alignment[input] = 1;
    if (r->rows * r->columns != r->vector ||
        (p->request->segmented && r->columns == 1 && !r->peels) ||
        !steps_match(p, input, r->peels ? r->lead : -1, r->vector))
        return misaligned_load(p, input);
    p->schedule->alignment[input] = r->vector;
    if (r->peels)
        p->schedule->alignment[r->lead] = r->vector;
    return LOAD_ALIGNED;
}

void fcl_plan_loads(fcl_planner *p, bool dense)
{
    fcl_recipe *r = p->recipe;
    r->load[r->lead] = dense && r->vector > 1 ? LOAD_LOOSE : LOAD_GATHER;
    /* A CPU loads from any address at full speed. */
    if (r->load[r->lead] == LOAD_LOOSE && !p->traits->cpu && p->alignment) {
        p->schedule->alignment[r->lead] = 1;
        r->load[r->lead] = lead_load(p);
    }
    for (int i = 0; i < p->request->input_count; i++)
        if (i != r->lead)
            r->load[i] = other_load(p, i);
}
