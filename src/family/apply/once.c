#include "family/apply/once.h"

#include "family/apply/detail.h"
#include "family/apply/fringe.h"
#include "family/apply/holding.h"
#include "family/apply/policy.h"
#include "family/apply/tray.h"
#include "family/apply/vectors.h"
#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/local.h"
#include "plan/states.h"
#include "plan/team.h"

static void describe_places(const fcl_planner *p, const fcl_apply_policy *policy,
                            fcl_apply_detail *d)
{
    const fcl_request *request = p->request;
    d->fetches_safely =
        p->recipe->fringe || (!p->recipe->ragged && !fcl_any_overreads(request, p->recipe));
    const int rank = (int)p->schedule->geometry.kept_rank;
    d->kept_rank = policy->teams && rank <= 2 ? rank : 0;
    fcl_note_strides(p, d);
    for (int i = 0; i < request->given_count; i++) {
        const fcl_view *view = &request->views[i];
        const int64_t elements =
            fcl_view_bytes(request, view) / (int64_t)foldcl_dtype_size(view->dtype);
        const bool is_broadcast = elements < request->length * request->outputs;
        d->read_late |= (i >= request->named_count || (i != p->problem->lead && is_broadcast)) << i;
    }
}

static void add_launch(fcl_planner *p, const fcl_apply_policy *policy, const fcl_team *team,
                       const fcl_apply_detail *d)
{
    const int64_t groups = ceil_div(p->workers, team->group_size / team->lanes);
    const int64_t enough = (int64_t)policy->tray.groups_per_unit * p->traits->compute_units;
    const int64_t rounds = d->method == APPLY_TRAY ? clamp64(groups / enough, 1, d->tray.rounds)
                           : policy->teams         ? 1
                                                   : ceil_div(groups, fcl_jobs(p));
    fcl_launch *launch = fcl_add_launch(p, "apply", team, p->workers, rounds, 1, p->input_bytes);
    launch->local_bytes = fcl_local_bytes(p->recipe, team->group_size, d->tray.bytes);
    p->schedule->chosen.splits = 1;
    p->schedule->why_splits = "a team holds its whole slice";
    if (!p->forced.strategy && !p->forced.lanes)
        p->schedule->why_strategy = "there are enough lanes to hold a slice";
}

/* Works on a copy of the planner, and adds no launch if no team can hold a slice in this way. */
static foldcl_status try_holding(const fcl_planner *planner, const fcl_apply_policy *policy,
                                 int vector, bool fringes)
{
    fcl_planner p = *planner;
    const bool tray = !fringes && fcl_wants_tray(&p, policy, vector);
    TRY(fcl_plan_vector(&p, vector,
                        (fcl_reading){.keeps_heads = true, .fringes = fringes, .stores = true}));
    fcl_plan_state(&p);
    fcl_apply_detail d = {APPLY_ONCE};
    const int least_lanes = fringes ? fcl_cut_fringe(&p, policy, &d) : 1;
    fcl_team team = fcl_holding_team(&p, policy, tray, least_lanes);
    const fcl_team_needs needs = {p.recipe->state_bytes + 4};
    if (fcl_spans_rows(p.recipe) || fcl_settle_team(&p, &team, needs) != FOLDCL_OK ||
        team.lanes < least_lanes)
        return FOLDCL_OK;
    if (fringes)
        fcl_share_fringe(&p, &d, team.lanes);
    if (!fcl_size_held_block(&p, policy, &team, &d))
        return FOLDCL_OK;
    fcl_plan_geometry(&p, team.lanes);
    describe_places(&p, policy, &d);
    if (tray && fcl_lay_out_trays(&p, policy, &team, &d))
        d.method = APPLY_TRAY;
    d.items = (int)team.group_size;
    d.lanes = (int)team.lanes;
    d.across = (int)team.across;
    *DETAIL_OF(fcl_apply_detail, p.schedule) = d;
    add_launch(&p, policy, &team, &d);
    return FOLDCL_OK;
}

foldcl_status fcl_plan_once(const fcl_planner *p)
{
    const fcl_apply_policy *policy = fcl_apply_policy_of(p->traits);
    const fcl_request *request = p->request;
    if (request->general || request->from_state || request->length == 0 ||
        p->problem->reduced_rank > 1 || p->forced.splits > 1)
        return FOLDCL_OK;
    const int aligned = fcl_held_vector(p, policy), forced = p->forced.vector;
    if (fcl_wants_fringe(p, policy, aligned))
        TRY(try_holding(p, policy, forced ? forced : fcl_widest_vector(p), true));
    return p->schedule->launch_count ? FOLDCL_OK
                                     : try_holding(p, policy, forced ? forced : aligned, false);
}

void fcl_add_once(const fcl_outline *o)
{
    const fcl_apply_detail *d = DETAIL_OF(const fcl_apply_detail, o->schedule);
    fcl_define_number(o, "ITEMS", d->items);
    fcl_define_number(o, "LANES_LOG2", floor_log2(d->lanes));
    fcl_define_number(o, "ACROSS", d->across);
    fcl_define_number(o, "KEPT_RANK", d->kept_rank);
    fcl_define_number(o, "HAS_TAIL", d->has_tail);
    fcl_define_number(o, "MARGIN", d->margin);
    fcl_define_number(o, "FETCHES_SAFELY", d->fetches_safely);
    fcl_define_number(o, "READ_LATE", d->read_late);
    fcl_define_number(o, "READ_FIRST", d->tray.read_first);
    fcl_define_number(o, "GIVEN_INPUTS", o->request->given_count);
    fcl_define_number(o, "IN_TRAY", d->tray.inputs);
    /* POCL 7.1's compiler can crash if a team makes results only for the vectors that lanes have.
     */
    fcl_define_number(o, "MAKES_SPARE_RESULTS",
                      o->traits->quirks.breaks_branches && !o->schedule->recipe.reads_alone);
    fcl_add_strides(o, d);
    fcl_include(o, "family/apply/fringe.cl");
    fcl_include(o, "family/apply/hold.cl");
    if (d->method == APPLY_TRAY)
        fcl_add_tray(o, d);
    else
        fcl_include(o, "family/apply/once.cl");
}
