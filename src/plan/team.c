#include "plan/team.h"

#include "plan/local.h"

static foldcl_status check_forced(fcl_planner *p)
{
    foldcl_choices *f = &p->forced;
    const int most = p->traits->max_group;
    if (f->merge) {
        const bool subgroup = f->merge <= FOLDCL_MERGE_EACH_STEP;
        const foldcl_strategy implied =
            subgroup ? FOLDCL_STRATEGY_SUBGROUP : FOLDCL_STRATEGY_WORK_GROUP;
        if (f->strategy && f->strategy != implied)
            return UNSUPPORTED(p->error, "the forced merge belongs to the %s strategy",
                               subgroup ? "subgroup" : "work-group");
        f->strategy = implied;
    }
    if (f->group_size > most || f->lanes > most)
        return UNSUPPORTED(p->error, "%d work-items are forced, but a group holds at most %d here",
                           (int)max64(f->group_size, f->lanes), most);
    if (f->group_size && f->lanes > f->group_size)
        return UNSUPPORTED(p->error, "%d lanes do not fit in a group of %d", f->lanes,
                           f->group_size);
    if (f->strategy == FOLDCL_STRATEGY_WORK_ITEM && f->lanes > 1)
        return UNSUPPORTED(p->error, "the work-item strategy has 1 lane per output, not %d",
                           f->lanes);
    if (f->exchange > FOLDCL_EXCHANGE_LOCAL && f->exchange != p->traits->exchange)
        return UNSUPPORTED(p->error, "the device has no %s",
                           f->exchange == FOLDCL_EXCHANGE_PTX ? "inline PTX" : "native subgroups");
    return FOLDCL_OK;
}

static void fit_lanes(const fcl_planner *p, fcl_team *team)
{
    const foldcl_choices *f = &p->forced;
    int64_t span = team->group_size;
    if (f->strategy == FOLDCL_STRATEGY_SUBGROUP)
        span = min64(span, p->traits->subgroup_width);
    team->across = min64(team->across, max64(span / max64(f->lanes, 2), 1));
    if (f->lanes)
        team->lanes = f->lanes;
    else if (f->strategy == FOLDCL_STRATEGY_WORK_ITEM)
        team->lanes = 1;
    else if (f->strategy == FOLDCL_STRATEGY_WORK_GROUP || (f->strategy && team->lanes == 1))
        team->lanes = span / team->across;
    else
        team->lanes = min64(team->lanes, span / team->across);
}

static void name_team(fcl_planner *p, const fcl_team *team, fcl_team_needs needs)
{
    fcl_recipe *r = p->recipe;
    const int64_t span = team->lanes * team->across;
    /* The work-group kernel also serves smaller teams. Only the commonest shapes
     * get leaner ones, which keeps the number of programs down. */
    const bool one_run = p->problem->reduced_rank == 1;
    const bool lean =
        (one_run && !fcl_spans_rows(r)) || p->policy->always_lean || p->traits->max_group == 1;
    r->strategy = FOLDCL_STRATEGY_WORK_GROUP;
    if (p->forced.strategy)
        r->strategy = p->forced.strategy;
    else if (lean && team->lanes == 1)
        r->strategy = FOLDCL_STRATEGY_WORK_ITEM;
    else if (lean && r->columns == 1 && span <= p->traits->subgroup_width)
        r->strategy = FOLDCL_STRATEGY_SUBGROUP;
    const bool subgroup = r->strategy == FOLDCL_STRATEGY_SUBGROUP;
    r->exchange = p->traits->exchange;
    /* A PTX shuffle spans exactly one whole warp. */
    if (r->exchange == FOLDCL_EXCHANGE_PTX && (team->group_size < 32 || (subgroup && span > 32)))
        r->exchange = FOLDCL_EXCHANGE_LOCAL;
    if (p->forced.exchange == FOLDCL_EXCHANGE_LOCAL || needs.no_exchange)
        r->exchange = FOLDCL_EXCHANGE_LOCAL;

    /* Lanes that read columns lie too far apart to gain much from shuffles. Bytes have so many
     * states to a lane that they gain all the same. */
    const bool far_apart = p->kept_is_inner && !fcl_spans_rows(r) && p->element_bytes > 1;
    const bool by_tree =
        r->exchange == FOLDCL_EXCHANGE_LOCAL || ((far_apart || r->state_bytes > HUGE_STATE_BYTES) &&
                                                 !needs.adjacent && !p->forced.exchange);
    r->merge = p->forced.merge                            ? p->forced.merge
               : r->strategy == FOLDCL_STRATEGY_WORK_ITEM ? FOLDCL_MERGE_AUTO
               : subgroup                                 ? FOLDCL_MERGE_AT_END
               : by_tree                                  ? FOLDCL_MERGE_TREE
                                                          : FOLDCL_MERGE_SUBGROUPS;
    if (r->strategy == FOLDCL_STRATEGY_WORK_ITEM || r->merge == FOLDCL_MERGE_TREE)
        r->exchange = FOLDCL_EXCHANGE_LOCAL;
}

/* The group keeps its size, for which a driver may have compiled the kernel. */
static void follow_model(fcl_planner *p, fcl_team *team, fcl_team_needs needs)
{
    const foldcl_choices *model = &p->model->chosen;
    const int64_t span = model->strategy == FOLDCL_STRATEGY_WORK_ITEM ? 1
                         : model->strategy == FOLDCL_STRATEGY_SUBGROUP
                             ? min64(model->group_size, p->traits->subgroup_width)
                             : model->group_size;
    const bool is_free = needs.any_lanes && !p->forced.lanes;
    team->group_size = model->group_size;
    team->across = min64(team->across, max64(span / (is_free ? 1 : model->lanes), 1));
    team->lanes = is_free ? min64(team->lanes, span / team->across) : model->lanes;
    p->schedule->chosen.lanes = (int)team->lanes;
}

foldcl_status fcl_settle_team(fcl_planner *p, fcl_team *team, fcl_team_needs needs)
{
    if (p->model) {
        follow_model(p, team, needs);
        return FOLDCL_OK;
    }
    TRY(check_forced(p));
    const foldcl_choices *f = &p->forced;
    fcl_recipe *r = p->recipe;
    if (f->strategy > FOLDCL_STRATEGY_WORK_ITEM || f->lanes > 1)
        team->group_size = max64(team->group_size, p->policy->forced_group);
    team->group_size =
        f->group_size ? f->group_size : clamp64(team->group_size, f->lanes, p->traits->max_group);
    for (;; team->group_size /= 2) {
        fit_lanes(p, team);
        name_team(p, team, needs);
        const int64_t item_bytes = fcl_uses_local(r) ? needs.item_bytes : 0;
        if (!item_bytes || team->group_size * item_bytes <= fcl_local_budget(p->traits))
            break;
        if (f->group_size || team->group_size <= max64(f->lanes, 1))
            return UNSUPPORTED(p->error,
                               "a group of %" PRId64 " needs %" PRId64 " bytes of local memory, "
                               "but %" PRId64 " are free",
                               team->group_size, team->group_size * item_bytes,
                               fcl_local_budget(p->traits));
    }
    if (r->strategy == FOLDCL_STRATEGY_WORK_ITEM)
        team->across = 1;
    r->reads_alone = r->strategy == FOLDCL_STRATEGY_WORK_ITEM;
    if (f->exchange > FOLDCL_EXCHANGE_LOCAL && r->exchange != f->exchange)
        return UNSUPPORTED(
            p->error, "the forced exchange does not fit: selections, the work-item strategy and "
                      "the tree merge use none, and PTX needs whole warps of 32");

    foldcl_choices *chosen = &p->schedule->chosen;
    chosen->strategy = r->strategy;
    chosen->merge = r->merge;
    chosen->exchange = r->exchange;
    chosen->group_size = (int)team->group_size;
    chosen->lanes = (int)team->lanes;
    if (f->strategy || f->lanes)
        p->schedule->why_strategy = "forced";
    return FOLDCL_OK;
}

/* Wider parts read more contiguously, but leave more idle at a run's end. */
int64_t fcl_run_lanes(const fcl_planner *p, int64_t lanes)
{
    if (p->problem->reduced_rank == 1)
        return lanes;
    const int64_t blocks = ceil_div(p->run_vectors, p->recipe->unroll);
    const int64_t least = p->kept_is_inner ? 1 : min64(ceil_pow2(blocks), 2);
    int64_t run_lanes = lanes;
    while (run_lanes > least && ceil_div(blocks, run_lanes) * run_lanes > blocks + blocks / 4)
        run_lanes /= 2;
    return run_lanes;
}
