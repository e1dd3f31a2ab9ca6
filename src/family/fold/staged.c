#include "family/fold/staged.h"

#include "family/fold/merge.h"
#include "family/fold/policy.h"
#include "family/fold/registers.h"
#include "plan/launch.h"
#include "plan/stage.h"
#include "plan/states.h"

static bool direct_rows_are_fast(const fcl_planner *p, const fcl_fold_policy *policy)
{
    const int64_t bytes = fcl_run_of(p)->size * p->element_bytes;
    if (p->recipe->packed)
        return p->element_bytes >= 4 ||
               fcl_result_bytes(p->request) <= 2 * (int64_t)p->element_bytes;
    const bool aligned = p->schedule->alignment[p->recipe->lead] > 1 && !p->recipe->peels;
    if (p->runs > 1)
        return bytes >= policy->direct.run_bytes;
    if (!aligned)
        return bytes >= fcl_for_width(policy->direct.row_bytes, p->element_bytes);
    /* In a stage, rows of a power of two all start in the same bank of local memory. */
    return bytes >=
           fcl_for_width(policy->direct.aligned_row_bytes, is_pow2(bytes) ? 4 : p->element_bytes);
}

static bool direct_columns_are_fast(const fcl_planner *p, const fcl_fold_policy *policy)
{
    const fcl_recipe *r = p->recipe;
    const int64_t length = fcl_run_of(p)->size;
    const int64_t width = p->problem->kept[0].size * p->element_bytes;
    const bool aligned = r->reader[r->lead]->peels;
    if (p->runs > 1)
        return false;
    if (r->whole_slices)
        return width >= policy->direct.column_bytes &&
               fcl_result_bytes(p->request) <= p->element_bytes;
    const bool wide_enough =
        width >= policy->direct.column_bytes && length >= policy->direct.from_rows;
    const bool long_enough = length >= policy->direct.narrow_from_rows &&
                             (fcl_spans_rows(r) || width >= p->policy->load_bytes);
    /* A vector that is loaded in pieces keeps up only with NVIDIA's own code around it. */
    if (r->rows * r->columns < r->vector && !p->traits->nvidia)
        return false;
    if (p->element_bytes >= 4)
        return wide_enough || long_enough;
    return p->element_bytes == 2 && aligned && long_enough &&
           fcl_state_weight(p, 1) <= policy->direct.most_state_bytes;
}

/* Whether the access that is planned already keeps up with memory. */
static bool direct_is_fast(const fcl_planner *p, const fcl_fold_policy *policy)
{
    if (p->run_axis > 0)
        return false;
    return p->kept_is_inner ? direct_columns_are_fast(p, policy) : direct_rows_are_fast(p, policy);
}

static int64_t choose_splits(const fcl_planner *p, const fcl_fold_policy *policy, int64_t boxes,
                             int64_t tiles)
{
    const int64_t units = p->traits->compute_units;
    const int64_t wanted = units * policy->splits.groups_per_unit;
    const int64_t most = fcl_scratch_budget(p) / fcl_state_bytes(p, 1) / p->request->outputs;
    const int64_t splits =
        max64(min64(wanted / boxes, tiles / policy->stage.least_tiles), fcl_least_splits(p, tiles));
    return ceil_div(tiles, ceil_div(tiles, clamp64(splits, 1, max64(most, 1))));
}

bool fcl_plan_staged_fold(fcl_planner *p)
{
    const fcl_fold_policy *policy = fcl_fold_policy_of(p->traits);
    fcl_staging staging;
    if (!policy->stage.boxes || direct_is_fast(p, policy) || !fcl_find_staging(p, &staging) ||
        staging.cost > (p->runs > 1 ? policy->stage.most_cost_of_runs : policy->stage.most_cost))
        return false;
    const int64_t boxes = fcl_box_count(p, &staging.box), tiles = fcl_tile_count(p, &staging.box);
    const int64_t splits = choose_splits(p, policy, boxes, tiles), share = ceil_div(tiles, splits);
    const int64_t wave = (int64_t)p->traits->compute_units * policy->stage.groups_per_unit;
    const int64_t rounds = clamp64(min64(policy->stage.boxes / share, boxes / wave), 1, boxes);
    const int64_t local_bytes = fcl_plan_stage(p, &staging);
    fcl_limit_registers(p);

    fcl_schedule *schedule = p->schedule;
    schedule->chosen.splits = (int)splits;
    schedule->why_strategy = "lanes are matched to a box in local memory";
    schedule->why_splits = splits > 1 ? "the outputs alone would not fill the device"
                                      : "a second launch would not pay";
    fcl_launch *fold =
        fcl_add_group_launch(p, "fold", &staging.team, boxes, rounds, splits, p->input_bytes);
    fold->grid.tiles_per_split = (uint64_t)share;
    fold->local_bytes = local_bytes;
    fcl_add_fold_merge(p, &staging.team, splits);
    return true;
}
