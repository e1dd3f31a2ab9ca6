#include "family/fold/merge.h"

#include "family/fold/detail.h"
#include "family/fold/policy.h"
#include "plan/launch.h"
#include "plan/local.h"

/* For a launch of its own, with up to so many lanes. */
static fcl_team merging_team(const fcl_planner *p, int64_t lanes)
{
    const fcl_fold_policy *policy = fcl_fold_policy_of(p->traits);
    const fcl_recipe *r = p->recipe;
    fcl_team team = {floor_pow2(p->schedule->launches[0].group_size), 1, 1};
    while (r->stage.items &&
           team.group_size < min64(policy->merge.after_stage, p->traits->max_group) &&
           fcl_local_bytes(r, 2 * team.group_size, 0) <= fcl_local_budget(p->traits))
        team.group_size *= 2;
    if (r->strategy == FOLDCL_STRATEGY_WORK_ITEM)
        return team;
    const int64_t span = r->strategy == FOLDCL_STRATEGY_SUBGROUP
                             ? min64(team.group_size, p->traits->subgroup_width)
                             : team.group_size;
    team.lanes = min64(ceil_pow2(lanes), span);
    team.across = min64(span / team.lanes, ceil_pow2(p->workers));
    return team;
}

static void add_merge(fcl_planner *p, const char *kernel, const fcl_team *team, int64_t states)
{
    const int64_t together = fcl_fold_policy_of(p->traits)->merge.states_per_item / states;
    fcl_launch *merge =
        fcl_add_launch(p, kernel, team, p->workers, clamp64(together, 1, p->workers), 1, 0);
    merge->grid.splits = (uint64_t)states;
    merge->local_bytes = fcl_local_bytes(p->recipe, team->group_size, 0);
}

void fcl_add_fold_merge(fcl_planner *p, const fcl_team *first, int64_t splits)
{
    const fcl_fold_policy *policy = fcl_fold_policy_of(p->traits);
    const fcl_recipe *r = p->recipe;
    fcl_schedule *schedule = p->schedule;
    const bool defers = DETAIL_OF(fcl_fold_detail, schedule)->defers;
    if (splits > 1 || defers)
        schedule->scratch_bytes =
            saturating_mul(saturating_mul(splits, p->workers), r->state_bytes);
    if (splits == 1)
        return;
    const bool can_at_once = p->traits->nvidia >= 7 && r->strategy == FOLDCL_STRATEGY_WORK_GROUP &&
                             !r->stage.items && !defers && r->state_bytes <= HUGE_STATE_BYTES;
    schedule->takes_tickets = can_at_once && schedule->launches[0].batches <= TICKETS &&
                              splits <= policy->merge.at_once_per_lane * first->lanes;
    /* The same team gives the same bits, whichever launch merges. */
    const fcl_team team = schedule->takes_tickets
                              ? *first
                              : merging_team(p, ceil_div(splits, policy->merge.states_per_lane));
    add_merge(p, "merge_splits", &team, splits);
}

void fcl_add_deferred_merge(fcl_planner *p, int64_t places)
{
    const fcl_team team = merging_team(p, places);
    add_merge(p, "merge_deferred", &team, places);
}
