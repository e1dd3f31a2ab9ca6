#include "family/apply/twice.h"

#include "family/apply/detail.h"
#include "family/apply/policy.h"
#include "family/apply/splits.h"
#include "family/apply/vectors.h"
#include "plan/access.h"
#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/states.h"
#include "plan/team.h"

/* A fold can load any vector quickly by shifting it, but to be stored it must be aligned. */
static foldcl_status plan_access(fcl_planner *p, const fcl_apply_policy *policy,
                                 int64_t whole_length)
{
    const bool from_state = p->request->from_state;
    const fcl_reading reading = {.one_output = from_state,
                                 .wide_indices = from_state || whole_length >= INT32_MAX,
                                 .stores = true,
                                 .most_block = policy->twice.most_block};
    TRY(fcl_plan_access(p, reading));
    const fcl_recipe *r = p->recipe;
    if (p->model || !p->policy->aligns || fcl_spans_rows(r) || r->vector == 1)
        return FOLDCL_OK;
    const int widest = (int)min64(fcl_widest_vector(p), r->vector);
    const int aligned = (int)min64(fcl_aligned_vector(p), widest);
    return fcl_plan_vector(p, r->peels ? widest : aligned, reading);
}

/* Whether each row takes a whole compute unit. Only the kernel for whole slices has groups so
 * large. */
static bool has_large_rows(const fcl_planner *p, const fcl_apply_policy *policy)
{
    const fcl_request *request = p->request;
    const foldcl_choices *f = &p->forced;
    const int64_t bytes = request->length * p->element_bytes;
    const bool is_free = !request->general && !request->from_state && !f->unroll &&
                         !f->group_size && !f->lanes && !f->strategy && !f->splits;
    return is_free && fcl_is_lean_form(p) && p->problem->reduced_rank == 1 && !p->kept_is_inner &&
           (!fcl_has_other_rows(p) || !p->recipe->peels) && bytes >= policy->large.from_bytes &&
           bytes <= policy->large.up_to_bytes && p->traits->max_group >= policy->large.lanes &&
           p->workers >= (int64_t)policy->large.rows_per_unit * p->traits->compute_units;
}

static bool is_large_input(const fcl_planner *p, const fcl_apply_policy *policy)
{
    return p->input_bytes >=
           (int64_t)p->traits->compute_units * policy->twice.split_from_unit_bytes;
}

static int choose_unroll(const fcl_planner *p, const fcl_apply_policy *policy, bool is_large)
{
    const fcl_recipe *r = p->recipe;
    const bool has_weights = fcl_has_other_rows(p);
    if (is_large)
        return policy->large.unroll[has_weights];
    if (!policy->teams || p->model || p->forced.unroll || r->vector == 1 || fcl_spans_rows(r))
        return r->unroll;
    if (has_weights && fcl_any_overreads(p->request, r))
        return (int)min64(r->unroll, policy->twice.shifted_unroll);
    if (!p->kept_is_inner && p->problem->reduced_rank > 1)
        return (int)min64(r->unroll, policy->twice.runs_unroll);
    const bool is_split = p->kept_is_inner || fcl_wants_splits(p, policy, p->workers);
    const bool deepens =
        is_split && !has_weights && fcl_is_lean_form(p) && is_large_input(p, policy);
    return deepens ? (int)min64((int64_t)r->unroll * policy->twice.split_factor, MAX_FORCED_UNROLL)
                   : r->unroll;
}

static fcl_team wanted_team(fcl_planner *p, const fcl_apply_policy *policy)
{
    fcl_team team = {max64(policy->twice.group_size, 1), 1, 1};
    p->schedule->why_strategy = policy->teams
                                    ? "many lanes finish a slice while it is in the cache"
                                    : "a CPU core is fastest alone on a long stretch of memory";
    if (!policy->teams)
        return team;
    const int64_t blocks = ceil_div(p->run_vectors, p->recipe->unroll) * p->runs;
    const int64_t units = p->traits->compute_units;
    if (p->kept_is_inner)
        team.across = min64(ceil_pow2(p->workers_across), p->traits->subgroup_width);
    if (fcl_wants_splits(p, policy, p->workers / team.across) && is_large_input(p, policy))
        team.group_size = policy->twice.split_group_size;
    if (p->kept_is_inner) {
        const int64_t filling = ceil_div(units * p->policy->items_per_unit / 2, p->workers);
        const int64_t lanes = clamp64(filling, blocks / policy->twice.steps, blocks);
        team.lanes = min64(floor_pow2(lanes), team.group_size / team.across);
        return team;
    }
    const int64_t least = min64(floor_pow2(blocks), p->traits->subgroup_width);
    team.lanes = clamp64(floor_pow2(blocks / policy->twice.steps), least, team.group_size);
    return team;
}

foldcl_status fcl_plan_twice(fcl_planner *p, int64_t whole_length)
{
    const fcl_apply_policy *policy = fcl_apply_policy_of(p->traits);
    const fcl_request *request = p->request;
    fcl_schedule *schedule = p->schedule;
    TRY(plan_access(p, policy, whole_length));
    const bool is_large = has_large_rows(p, policy);
    const int unroll = choose_unroll(p, policy, is_large);
    if (unroll != p->recipe->unroll)
        schedule->chosen.unroll = p->recipe->unroll = unroll;
    fcl_plan_state(p);
    fcl_team team = wanted_team(p, policy);
    if (is_large)
        team.group_size = team.lanes = policy->large.lanes;
    /* Lone work-items would be compiled in, and be slow to merge the deferred places. */
    if (whole_length)
        team.lanes = max64(team.lanes, 2);
    TRY(fcl_settle_team(p, &team, (fcl_team_needs){p->recipe->state_bytes, .any_lanes = true}));
    const int64_t run_lanes = fcl_run_lanes(p, team.lanes), abreast = team.lanes / run_lanes;
    fcl_plan_geometry(p, run_lanes);

    const int64_t steps = max64(ceil_div((int64_t)schedule->geometry.tiles, abreast), 1);
    const fcl_share share = fcl_share_slices(p, policy, &team, steps, !is_large);
    const bool splits = share.splits > 1 || request->from_state || whole_length;
    fcl_apply_detail *d = DETAIL_OF(fcl_apply_detail, schedule);
    *d = (fcl_apply_detail){APPLY_TWICE, .takes_slices = !splits || request->general,
                            .takes_splits = splits || request->general, .defers = whole_length > 0,
                            .items = is_large ? (int)team.group_size : 0};
    if (policy->teams && !request->general) {
        fcl_note_strides(p, d);
        p->recipe->splits_first =
            splits && !p->forced.splits && p->recipe->one_run && !p->kept_is_inner;
    }
    if (splits)
        fcl_add_splits(p, policy, &team, share, abreast);
    else
        fcl_add_whole_slices(p, &team, share, abreast);
    return fcl_check_steps(p, max64(2 * share.steps * share.rounds, share.splits / team.lanes / 4));
}

void fcl_add_twice(const fcl_outline *o)
{
    const fcl_apply_detail *d = DETAIL_OF(const fcl_apply_detail, o->schedule);
    fcl_define_number(o, "FIRST_TILE_APART", false);
    fcl_define_number(o, "ITEMS", d->items);
    fcl_define_number(o, "TAKES_SLICES", d->takes_slices);
    fcl_define_number(o, "TAKES_SPLITS", d->takes_splits);
    fcl_include(o, "family/fold/tiles.cl");
    if (d->takes_splits && !o->request->from_state) {
        /* These leave each worker's merged state in scratch. */
        fcl_define_number(o, "DEFERS", true);
        fcl_include(o, "family/fold/splits.cl");
        fcl_include(o, "family/fold/deliver.cl");
        fcl_include(o, "family/fold/fold.cl");
    }
    if (d->defers) {
        fcl_include(o, "family/fold/places.cl");
        fcl_include(o, "family/apply/deferred.cl");
    }
    fcl_define_number(o, "DEFERS_AXES", d->defers);
    fcl_add_strides(o, d);
    fcl_include(o, "family/apply/twice.cl");
}
