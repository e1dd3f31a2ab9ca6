#include "family/fold/merge.h"

#include "family/fold/policy.h"
#include "plan/launch.h"
#include "plan/local.h"

void fcl_add_fold_merge(fcl_planner *p, const fcl_team *first, int64_t splits)
{
    const fcl_fold_policy *policy = fcl_fold_policy_of(p->traits);
    const fcl_recipe *r = p->recipe;
    const fcl_launch *fold = &p->schedule->launches[0];
    const bool at_once = p->traits->nvidia >= 7 && r->strategy == FOLDCL_STRATEGY_WORK_GROUP &&
                         !r->stage.items && r->state_bytes <= HUGE_STATE_BYTES &&
                         fold->batches <= TICKETS &&
                         splits <= policy->merge.at_once_per_lane * first->lanes;
    fcl_team team = {floor_pow2(first->group_size), 1, 1};
    while (r->stage.items &&
           team.group_size < min64(policy->merge.after_stage, p->traits->max_group) &&
           fcl_local_bytes(r, 2 * team.group_size, 0) <= fcl_local_budget(p->traits))
        team.group_size *= 2;
    if (at_once) {
        /* The same team gives the same bits, whichever launch merges. */
        team = *first;
    } else if (r->strategy != FOLDCL_STRATEGY_WORK_ITEM) {
        const int64_t span = r->strategy == FOLDCL_STRATEGY_SUBGROUP
                                 ? min64(team.group_size, p->traits->subgroup_width)
                                 : team.group_size;
        team.lanes = min64(ceil_pow2(ceil_div(splits, policy->merge.states_per_lane)), span);
        team.across = min64(span / team.lanes, ceil_pow2(p->workers));
    }
    p->schedule->scratch_bytes = saturating_mul(saturating_mul(splits, p->workers), r->state_bytes);
    const int64_t rounds = clamp64(policy->merge.states_per_item / splits, 1, p->workers);
    fcl_launch *merge = fcl_add_launch(p, "merge_splits", &team, p->workers, rounds, 1, 0);
    merge->grid.splits = (uint64_t)splits;
    merge->local_bytes = fcl_local_bytes(r, team.group_size, 0);
    p->schedule->takes_tickets = at_once;
}
