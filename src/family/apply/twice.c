#include "family/apply/twice.h"

#include "family/apply/detail.h"
#include "family/apply/policy.h"
#include "family/apply/vectors.h"
#include "plan/access.h"
#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/local.h"
#include "plan/states.h"
#include "plan/team.h"

/* A fold can load any vector quickly by shifting it, but to be stored it must be aligned. */
static foldcl_status plan_access(fcl_planner *p, const fcl_apply_policy *policy)
{
    const bool from_state = p->request->from_state;
    const fcl_reading reading = {.one_output = from_state,
                                 .wide_indices = from_state,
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
    return is_free && fcl_is_lean_form(p) && (request->given_count == 1 || p->element_bytes == 4) &&
           p->problem->reduced_rank == 1 && !p->kept_is_inner &&
           !fcl_any_overreads(request, p->recipe) && bytes >= policy->large.from_bytes &&
           bytes <= policy->large.up_to_bytes && p->traits->max_group >= policy->large.lanes &&
           p->workers >= (int64_t)policy->large.rows_per_unit * p->traits->compute_units;
}

/* Whether the slices alone would not fill the device. Those that share lines of memory are split
 * too, which keeps their groups in step. */
static bool wants_splits(const fcl_planner *p, const fcl_apply_policy *policy, int64_t groups)
{
    const int64_t apart = p->problem->kept[0].stride * p->element_bytes;
    const bool share_lines = !p->kept_is_inner && p->problem->reduced_rank > 1 && apart > 0 &&
                             apart < policy->twice.line_bytes;
    return share_lines || groups < (int64_t)p->traits->compute_units * policy->twice.unsplit_groups;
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
    if (wants_splits(p, policy, p->workers / team.across) &&
        p->input_bytes >= units * policy->twice.split_from_unit_bytes)
        team.group_size = policy->twice.split_group_size;
    if (p->kept_is_inner) {
        team.lanes = min64(floor_pow2(blocks), team.group_size / team.across);
        return team;
    }
    const int64_t least = min64(floor_pow2(blocks), p->traits->subgroup_width);
    team.lanes = clamp64(floor_pow2(blocks / policy->twice.steps), least, team.group_size);
    return team;
}

typedef struct {
    int64_t rounds, splits;
} share_t;

static share_t choose_share(const fcl_planner *p, const fcl_apply_policy *policy,
                            const fcl_team *team, int64_t steps)
{
    const int64_t groups = ceil_div(p->workers, team->group_size / team->lanes);
    const int64_t units = p->traits->compute_units;
    share_t share = {1, 1};
    if (!policy->teams && groups >= min64(fcl_jobs(p), 4 * units) && !p->kept_is_inner)
        share.rounds = ceil_div(groups, fcl_jobs(p));
    else if (!policy->teams)
        share = (share_t){ceil_div(groups, fcl_jobs(p)), max64(fcl_jobs(p) / groups, 1)};
    else if (wants_splits(p, policy, groups) && steps > policy->twice.from_steps)
        share.splits = min64(ceil_div(units * policy->twice.groups_per_unit, groups), steps / 2);
    share.splits = clamp64(max64(share.splits, fcl_least_splits(p, 2 * steps)), 1, steps);
    share.splits =
        clamp64(fcl_scratch_budget(p) / p->recipe->state_bytes / p->workers, 1, share.splits);
    return share;
}

static void add_launch(fcl_planner *p, const char *kernel, const fcl_team *team, share_t share,
                       int64_t tiles)
{
    fcl_launch *launch =
        fcl_add_launch(p, kernel, team, p->workers, share.rounds, share.splits, p->input_bytes);
    launch->grid.tiles_per_split = (uint64_t)tiles;
    launch->local_bytes = fcl_local_bytes(p->recipe, team->group_size, 0);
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
    p->schedule->scratch_bytes =
        saturating_mul(saturating_mul(splits, p->workers), p->recipe->state_bytes);
}

foldcl_status fcl_plan_twice(fcl_planner *p)
{
    const fcl_apply_policy *policy = fcl_apply_policy_of(p->traits);
    const fcl_request *request = p->request;
    fcl_schedule *schedule = p->schedule;
    TRY(plan_access(p, policy));
    const bool is_large = has_large_rows(p, policy);
    if (is_large)
        schedule->chosen.unroll = p->recipe->unroll = policy->large.unroll;
    fcl_plan_state(p);
    fcl_team team = wanted_team(p, policy);
    if (is_large)
        team.group_size = team.lanes = policy->large.lanes;
    TRY(fcl_settle_team(p, &team, (fcl_team_needs){p->recipe->state_bytes, .any_lanes = true}));
    const int64_t run_lanes = fcl_run_lanes(p, team.lanes), abreast = team.lanes / run_lanes;
    fcl_plan_geometry(p, run_lanes);

    const int64_t steps = max64(ceil_div((int64_t)schedule->geometry.tiles, abreast), 1);
    share_t share = is_large ? (share_t){1, 1} : choose_share(p, policy, &team, steps);
    const int64_t split_steps = ceil_div(steps, p->forced.splits ? p->forced.splits : share.splits);
    share.splits = p->forced.splits ? p->forced.splits : ceil_div(steps, split_steps);
    schedule->chosen.splits = (int)share.splits;
    schedule->why_splits = p->forced.splits   ? "forced"
                           : share.splits > 1 ? "the slices alone would not fill the device"
                                              : "two more launches would not pay";

    const bool splits = share.splits > 1 || request->from_state;
    *DETAIL_OF(fcl_apply_detail, schedule) = (fcl_apply_detail){
        APPLY_TWICE, .takes_slices = !splits || request->general,
        .takes_splits = splits || request->general, .items = is_large ? (int)team.group_size : 0};
    if (splits && !request->from_state) {
        add_launch(p, "fold", &team, share, split_steps * abreast);
        add_merge(p, &team, share.splits);
    }
    const bool splits_finer = splits && policy->twice.put_steps && !p->forced.splits;
    const int64_t put_steps =
        splits_finer ? min64(policy->twice.put_steps, split_steps) : split_steps;
    const share_t put_share = {share.rounds,
                               put_steps < split_steps ? ceil_div(steps, put_steps) : share.splits};
    add_launch(p, splits ? "apply_splits" : "apply", &team, put_share, put_steps * abreast);
    return fcl_check_steps(p, max64(2 * split_steps * share.rounds, share.splits / team.lanes / 4));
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
    fcl_include(o, "family/apply/twice.cl");
}
