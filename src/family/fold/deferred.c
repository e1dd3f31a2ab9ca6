#include "family/fold/deferred.h"

#include "family/fold/merge.h"
#include "family/fold/policy.h"
#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/stage.h"
#include "plan/states.h"

#include <string.h>

/* Adds an axis to a row of columns, if it continues that in every place. */
static bool extend(const fcl_planner *p, fcl_axis *row, const fcl_axis *axis)
{
    if (row->size == 1) {
        *row = *axis;
        return axis->stride > 0;
    }
    bool continues = true;
    for (int i = 0; i < fcl_places(p->request); i++)
        continues = continues && fcl_stride_in(p, axis, i) == fcl_stride_in(p, row, i) * row->size;
    row->size *= axis->size;
    return continues;
}

/* The kept axes that lie inside a reduced one. */
static int kept_inside(const fcl_problem *problem, int reduced)
{
    int k = 0;
    while (k < problem->kept_rank && problem->kept[k].stride > 0 &&
           problem->kept[k].stride < problem->reduced[reduced].stride)
        k++;
    return k;
}

/* Makes one kept axis of the first reduced `axes`, and of the kept ones among them. The result must
 * need no table, since the last launch has that. */
static bool flatten(const fcl_planner *p, int axes, fcl_problem *flat)
{
    const fcl_problem *from = p->problem;
    const int inside = kept_inside(from, axes);
    *flat = *from;
    flat->kept_rank = from->kept_rank - inside + 1;
    flat->reduced_rank = from->reduced_rank - axes;
    if (flat->kept_rank > INLINE_AXES || flat->reduced_rank > INLINE_AXES)
        return false;
    memcpy(flat->kept + 1, from->kept + inside, (size_t)(flat->kept_rank - 1) * sizeof(fcl_axis));
    memcpy(flat->reduced, from->reduced + axes, (size_t)flat->reduced_rank * sizeof(fcl_axis));
    flat->kept[0].size = 1;
    for (int k = 0, r = 0; k < inside || r < axes;) {
        const bool kept =
            r == axes || (k < inside && from->kept[k].stride < from->reduced[r].stride);
        if (!extend(p, flat->kept, kept ? &from->kept[k++] : &from->reduced[r++]))
            return false;
    }
    return flat->kept[0].stride == 1 && flat->reduced[0].stride > 0;
}

static bool stage_is_as_fast(const fcl_planner *p, const fcl_fold_policy *policy)
{
    fcl_staging staging;
    return p->element_bytes < 4 && fcl_find_staging(p, &staging) &&
           staging.cost <= policy->deferred.narrow_above_cost;
}

bool fcl_may_defer(const fcl_planner *p)
{
    const fcl_fold_policy *policy = fcl_fold_policy_of(p->traits);
    const fcl_axis *inner = &p->problem->reduced[0];
    /* A column's indices would lack the deferred axes' part. */
    const bool has_indices = inner->weight != 0;
    const int64_t least =
        max64(policy->deferred.from_bytes,
              (int64_t)policy->deferred.from_unit_bytes * p->traits->compute_units);
    return !has_indices && !fcl_forces_any(p->request) && !p->traits->quirks.most_turns &&
           p->input_bytes >= least;
}

bool fcl_choose_deferral(const fcl_planner *p, int bytes_per_state_byte, fcl_deferral *deferral)
{
    const fcl_fold_policy *policy = fcl_fold_policy_of(p->traits);
    const fcl_axis *reduced = p->problem->reduced;
    const int64_t state_bytes = fcl_state_bytes(p, 1);
    int64_t places = p->request->length;
    for (int axes = p->problem->reduced_rank - 1; axes >= 1; axes--) {
        places /= reduced[axes].size;
        const int64_t length = p->request->length / places, outputs = p->request->outputs * places;
        const bool pays =
            length * p->element_bytes >= (int64_t)bytes_per_state_byte * fcl_state_weight(p, 1) &&
            places <= policy->deferred.most_places;
        if (!pays || !flatten(p, axes, &deferral->problem))
            continue;
        /* A row's last vector may have idle columns, which have states too. */
        const int64_t columns = deferral->problem.kept[0].size;
        const int64_t padded = min64(ceil_div(columns, 16) * 16, 2 * columns);
        if (saturating_mul(outputs / columns * padded, state_bytes) > fcl_scratch_budget(p))
            continue;
        memcpy(&deferral->request, p->request, fcl_request_size(p->request));
        deferral->request.length = length;
        deferral->request.outputs = outputs;
        deferral->axes = axes;
        return true;
    }
    return false;
}

bool fcl_find_deferral(const fcl_planner *p, fcl_deferral *deferral)
{
    const fcl_fold_policy *policy = fcl_fold_policy_of(p->traits);
    const fcl_axis *inner = &p->problem->reduced[0];
    return fcl_may_defer(p) &&
           inner->size * inner->stride <= policy->deferred.most_run_bytes / p->element_bytes &&
           fcl_choose_deferral(p, policy->deferred.bytes_per_state_byte, deferral) &&
           !stage_is_as_fast(p, policy);
}

/* The last launch's input is the columns' states. Its kept axes are followed by the deferred. */
static void describe_states(const fcl_planner *p, const fcl_planner *columns, int axes,
                            fcl_problem *states)
{
    const int inside = kept_inside(p->problem, axes), kept = p->problem->kept_rank;
    *states = *p->problem;
    memcpy(states->kept + kept, p->problem->reduced, (size_t)axes * sizeof(fcl_axis));
    states->kept_rank += axes;
    for (int a = 0; a < states->kept_rank; a++) {
        const bool outside = a >= inside && a < kept;
        states->kept[a].in[0] =
            outside ? columns->workers_across * p->recipe->columns : states->kept[a].stride;
    }
}

void fcl_finish_deferral(const fcl_planner *p, const fcl_planner *columns, int axes,
                         geometry_t *geometry)
{
    fcl_problem states;
    describe_states(p, columns, axes, &states);
    fcl_planner last = *p;
    last.problem = &states;
    last.workers_across = ceil_div(states.kept[0].size, p->recipe->columns);
    last.workers = p->request->outputs / states.kept[0].size * last.workers_across;
    last.recipe->flat_targets = false;
    fcl_lay_out_workers(&last, geometry);
    /* The choices must be ones that can be forced, which turns deferring off. */
    if (p->problem->kept[0].stride != 1)
        p->schedule->chosen.layout = FOLDCL_LAYOUT_STRIDED;
    p->schedule->why_layout = "the inner axes are read as columns, and merged at the end";
    fcl_add_deferred_merge(&last, p->request->length / columns->request->length);
}

void fcl_bind_deferral(const fcl_binder *b, const geometry_t *geometry)
{
    /* The caller's parameters, which follow the sources in use, stay. */
    memcpy(b->geometry, geometry, offsetof(geometry_t, source[1]));
}
