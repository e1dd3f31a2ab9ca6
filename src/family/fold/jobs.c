#include "family/fold/jobs.h"

#include "family/fold/detail.h"
#include "family/fold/policy.h"

static int choose_panel(const fcl_planner *p, const fcl_fold_policy *policy, int64_t steps)
{
    const fcl_problem *problem = p->problem;
    const bool along_first = p->workers_across > 1 || problem->kept_rank == 1;
    const int64_t apart = problem->kept[along_first ? 0 : 1].stride;
    const bool short_run = fcl_run_of(p)->size * p->element_bytes <= policy->panel.run_bytes;
    const bool is_inside = apart > 0 && apart < problem->reduced[problem->reduced_rank - 1].stride;
    const bool long_columns =
        is_inside && (p->kept_is_inner || short_run) && p->workers > 1 && steps > 1;
    if (!long_columns)
        return 1;
    return (int)clamp64(floor_pow2(policy->panel.bytes / p->recipe->state_bytes), 2,
                        policy->panel.most);
}

void fcl_plan_fold_walk(fcl_planner *p, int64_t steps)
{
    const fcl_fold_policy *policy = fcl_fold_policy_of(p->traits);
    fcl_fold_detail *detail = DETAIL_OF(fcl_fold_detail, p->schedule);
    fcl_recipe *r = p->recipe;
    const bool in_jobs = !policy->teams && r->reads_alone;
    const bool dense_columns =
        r->reader[r->lead]->dense && r->rows == 1 && r->columns > 1 && p->workers_across > 1;
    detail->panel = in_jobs ? choose_panel(p, policy, steps) : 1;
    detail->walk = !in_jobs             ? FOLD_IN_TEAMS
                   : detail->panel == 1 ? FOLD_SINGLY
                   : dense_columns      ? FOLD_COLUMNS
                                        : FOLD_PANELS;
    detail->panel_takes_runs =
        detail->walk == FOLD_PANELS && !p->kept_is_inner && p->run_axis == (r->pack > 0);
    r->streams = detail->walk == FOLD_COLUMNS;
    /* A panel finds a tile once for all its workers, so one run is not worth a program. */
    r->one_run &= detail->panel == 1;
}
