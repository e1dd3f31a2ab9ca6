#include "family/apply/splits.h"

#include "plan/launch.h"
#include "plan/local.h"
#include "plan/states.h"

bool fcl_wants_splits(const fcl_planner *p, const fcl_apply_policy *policy, int64_t groups)
{
    const int64_t apart = p->problem->kept[0].stride * p->element_bytes;
    const bool share_lines = !p->kept_is_inner && p->problem->reduced_rank > 1 && apart > 0 &&
                             apart < policy->splits.line_bytes;
    return share_lines ||
           groups < (int64_t)p->traits->compute_units * policy->splits.unsplit_groups;
}

static int64_t splits_to_fill(const fcl_planner *p, const fcl_apply_policy *policy, int64_t groups,
                              int64_t steps)
{
    const int64_t units = p->traits->compute_units;
    const int64_t least = min64(units * policy->splits.unsplit_groups / groups, steps / 2);
    const int64_t most = ceil_div(units * policy->splits.groups_per_unit, groups);
    const int64_t splits = clamp64(steps / policy->splits.steps, least, most);
    return p->kept_is_inner ? min64(splits, units * policy->splits.most_of_columns) : splits;
}

static fcl_share choose_share(const fcl_planner *p, const fcl_apply_policy *policy,
                              const fcl_team *team, int64_t steps)
{
    const int64_t groups = ceil_div(p->workers, team->group_size / team->lanes);
    const int64_t units = p->traits->compute_units;
    fcl_share share = {1, 1};
    if (!policy->teams && groups >= min64(fcl_jobs(p), 4 * units) && !p->kept_is_inner)
        share.rounds = ceil_div(groups, fcl_jobs(p));
    else if (!policy->teams)
        share = (fcl_share){ceil_div(groups, fcl_jobs(p)), max64(fcl_jobs(p) / groups, 1)};
    else if (fcl_wants_splits(p, policy, groups) && steps > policy->splits.from_steps)
        share.splits = splits_to_fill(p, policy, groups, steps);
    share.splits = clamp64(max64(share.splits, fcl_least_splits(p, 2 * steps)), 1, steps);
    share.splits =
        clamp64(fcl_scratch_budget(p) / p->recipe->state_bytes / p->workers, 1, share.splits);
    return share;
}

fcl_share fcl_share_slices(const fcl_planner *p, const fcl_apply_policy *policy,
                           const fcl_team *team, int64_t steps, bool may_split)
{
    const int forced = p->forced.splits;
    fcl_share share = may_split ? choose_share(p, policy, team, steps) : (fcl_share){1, 1};
    share.steps = ceil_div(steps, forced ? forced : share.splits);
    share.splits = forced ? forced : ceil_div(steps, share.steps);
    p->schedule->chosen.splits = (int)share.splits;
    p->schedule->why_splits = forced             ? "forced"
                              : share.splits > 1 ? "the slices alone would not fill the device"
                                                 : "two more launches would not pay";
    return share;
}

static void add_launch(fcl_planner *p, const char *kernel, const fcl_team *team, fcl_share share,
                       int64_t abreast)
{
    fcl_launch *launch =
        fcl_add_launch(p, kernel, team, p->workers, share.rounds, share.splits, p->input_bytes);
    launch->grid.tiles_per_split = (uint64_t)(share.steps * abreast);
    launch->local_bytes = fcl_local_bytes(p->recipe, team->group_size, 0);
}

void fcl_add_whole_slices(fcl_planner *p, const fcl_team *team, fcl_share share, int64_t abreast)
{
    add_launch(p, "apply", team, share, abreast);
}

/* Lanes that read columns are too few to merge many splits soon. */
static void add_merge(fcl_planner *p, const fcl_team *reading, int64_t splits)
{
    fcl_team team = *reading;
    for (; team.across > 1 && team.lanes * 4 < splits; team.across /= 2)
        team.lanes *= 2;
    fcl_launch *merge = fcl_add_launch(p, "merge_splits", &team, p->workers, 1, 1, 0);
    merge->grid.splits = (uint64_t)splits;
    merge->local_bytes = fcl_local_bytes(p->recipe, team.group_size, 0);
}

void fcl_add_splits(fcl_planner *p, const fcl_apply_policy *policy, const fcl_team *team,
                    fcl_share share, int64_t abreast)
{
    const fcl_recipe *r = p->recipe;
    if (!p->request->from_state) {
        add_launch(p, "fold", team, share, abreast);
        if (share.splits > 1)
            add_merge(p, team, share.splits);
        p->schedule->scratch_bytes =
            saturating_mul(saturating_mul(share.splits, p->workers), r->state_bytes);
    }
    const int64_t finer =
        ceil_div(policy->splits.put_bytes, (int64_t)r->unroll * r->vector * p->element_bytes);
    if (finer && finer < share.steps && !p->forced.splits) {
        share.steps = finer;
        share.splits = ceil_div((int64_t)p->schedule->geometry.tiles, finer * abreast);
    }
    add_launch(p, "apply_splits", team, share, abreast);
}
