#include "family/fold/plan.h"

#include "family/fold/deferred.h"
#include "family/fold/detail.h"
#include "family/fold/jobs.h"
#include "family/fold/merge.h"
#include "family/fold/policy.h"
#include "family/fold/registers.h"
#include "family/fold/staged.h"
#include "plan/access.h"
#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/local.h"
#include "plan/states.h"
#include "plan/team.h"
#include "request/repeats.h"

static int64_t blocks_per_worker(const fcl_planner *p)
{
    return ceil_div(p->run_vectors, fcl_block_steps(p->recipe)) * p->runs;
}

static int64_t lanes_along_rows(const fcl_planner *p, const fcl_fold_policy *policy)
{
    const int64_t bytes = p->request->length * p->element_bytes, width = p->traits->subgroup_width;
    const int64_t steps = bytes / policy->rows.step_bytes;
    const bool shifts_twice = p->recipe->reader[p->recipe->lead]->overreads && steps == 2;
    const int64_t few =
        min64(floor_pow2(bytes / fcl_for_width(policy->rows.few_bytes, p->element_bytes)),
              policy->rows.few);
    const int64_t lanes = max64(floor_pow2(min64(steps, blocks_per_worker(p)) / p->aims.steps),
                                max64(few, shifts_twice ? 2 : 1));
    return lanes > width ? max64(lanes / policy->rows.beyond_subgroup, width) : lanes;
}

static bool runs_adjoin(const fcl_planner *p, const fcl_fold_policy *policy)
{
    const fcl_axis *run = fcl_run_of(p);
    const bool end_to_end =
        !p->kept_is_inner && p->runs > 1 && p->problem->kept[0].stride == run->size;
    return end_to_end && p->workers_across >= policy->adjoining.from_workers &&
           run->size * p->element_bytes <= policy->adjoining.most_bytes;
}

static fcl_team wanted_team(fcl_planner *p, const fcl_fold_policy *policy)
{
    if (!policy->teams) {
        p->schedule->why_strategy = "a CPU core is fastest alone on a long stretch of memory";
        return (fcl_team){1, 1, 1};
    }
    const int64_t blocks = blocks_per_worker(p), width = p->traits->subgroup_width;
    const bool doubles =
        !p->kept_is_inner && p->aims.group_size < policy->split_rows.group_size &&
        p->workers < policy->split_rows.workers_per_unit * (int64_t)p->traits->compute_units;
    const int64_t group_size =
        p->forced.group_size ? p->forced.group_size : p->aims.group_size * (doubles ? 2 : 1);
    fcl_team team = {group_size, 1, 1};
    if (p->recipe->whole_slices) {
        p->schedule->why_strategy = "the slices are so short that a work-item does several";
        return team;
    }
    if (runs_adjoin(p, policy)) {
        team.lanes = fcl_for_width(policy->adjoining.lanes, p->element_bytes);
        p->schedule->why_strategy = "neighbouring teams read neighbouring runs";
        return team;
    }
    if (p->kept_is_inner) {
        /* Neighbours read neighbouring columns; lanes fill what is left of a subgroup. */
        team.across = min64(ceil_pow2(p->workers_across), min64(width, group_size));
        team.lanes = clamp64(width / team.across, 1, floor_pow2(blocks));
        p->schedule->why_strategy = "neighbouring work-items read neighbouring columns";
    } else {
        team.lanes = lanes_along_rows(p, policy);
        p->schedule->why_strategy = "lanes are matched to the length of a slice";
    }
    const int64_t items =
        (int64_t)p->traits->compute_units * p->policy->items_per_unit * policy->waves;
    while (saturating_mul(p->workers, team.lanes) < items && team.lanes < blocks &&
           team.lanes * team.across < group_size) {
        team.lanes *= 2;
        p->schedule->why_strategy = "there are few outputs, so more lanes share each";
    }
    return team;
}

/* Fits a group to a few columns exactly, where a power of two would leave many lanes idle. */
static void fit_columns(fcl_planner *p, fcl_team *team)
{
    const foldcl_choices *f = &p->forced;
    const int64_t columns = p->workers_across,
                  covered = ceil_div(columns, team->across) * team->across;
    const int64_t lanes = floor_pow2(team->group_size / columns), size = lanes * columns;
    const bool whole_group = p->recipe->merge == FOLDCL_MERGE_TREE && p->kept_is_inner &&
                             team->lanes * team->across == team->group_size;
    const bool wasteful = 8 * covered >= 9 * columns;
    if (!whole_group || !wasteful || f->group_size || f->lanes || lanes < 2)
        return;
    if (size > p->traits->max_group ||
        fcl_local_bytes(p->recipe, size, 0) > fcl_local_budget(p->traits))
        return;
    *team = (fcl_team){size, lanes, columns};
    p->schedule->chosen.lanes = (int)lanes;
    p->schedule->chosen.group_size = (int)ceil_pow2(size);
}

typedef struct {
    int64_t rounds, splits;
} share_t;

/* One wave of groups that all fit at once is best, if splitting can fill it
 * evenly. */
static int64_t groups_wanted(const fcl_planner *p, const fcl_fold_policy *policy,
                             const fcl_team *team, int64_t groups)
{
    /* Large states and shifted loads take registers, so fewer groups fit. */
    const fcl_recipe *r = p->recipe;
    const int state = fcl_state_weight(p, r->width);
    const int weight =
        (r->state_bytes > policy->splits.heavy_bytes || fcl_spans_rows(r)) +
        (r->state_bytes > policy->splits.heavier_bytes || r->reader[r->lead]->overreads);
    int64_t wave =
        max64((int64_t)p->traits->compute_units * p->aims.occupancy * (4 - weight) / 4, 1);
    if (r->state_bytes > HUGE_STATE_BYTES) {
        wave = (int64_t)p->traits->compute_units * policy->splits.huge_groups;
    } else if (!is_pow2(team->group_size)) {
        const int64_t size =
            ceil_div(team->group_size, p->traits->subgroup_width) * p->traits->subgroup_width;
        wave = max64(wave / p->traits->compute_units * p->aims.group_size / size, 1) *
               p->traits->compute_units;
    }
    /* How many groups fit is only a guess, for an operator that needs many registers. */
    const bool is_sure = r->columns > 1 || state > policy->splits.heavier_bytes ||
                         state <= fcl_for_width(policy->splits.one_wave_bytes, p->element_bytes);
    const bool fills = is_sure && r->one_run && wave / groups * groups >= wave - wave / 8;
    return fills ? wave
                 : max64(wave, (int64_t)p->traits->compute_units * policy->splits.groups_per_unit);
}

static share_t share_by_waves(const fcl_planner *p, const fcl_fold_policy *policy,
                              const fcl_team *team, int64_t steps)
{
    const int64_t groups = ceil_div(p->workers, team->group_size / team->lanes);
    const int64_t wanted = groups_wanted(p, policy, team, groups);
    share_t share = {1, steps > policy->splits.from_steps ? clamp64(wanted / groups, 1, steps) : 1};
    /* However few groups that makes, none may run for long. */
    share.splits = max64(share.splits, fcl_least_splits(p, steps));
    const int64_t lane_bytes = max64(p->input_bytes / p->workers / team->lanes, 1);
    share.rounds = clamp64(
        min64((int64_t)policy->rounds.bytes_per_step * p->aims.steps / lane_bytes, groups / wanted),
        1, policy->rounds.most);
    return share;
}

static share_t share_by_jobs(const fcl_planner *p, int panel, const fcl_team *team, int64_t steps)
{
    const int64_t jobs = fcl_jobs(p), teams = team->group_size / team->lanes;
    const int64_t least = min64(panel, p->workers);
    const int64_t pieces = ceil_div(p->workers, least * teams);
    return (share_t){ceil_div(pieces, jobs) * least, clamp64(jobs / pieces, 1, steps)};
}

static bool takes_first_apart(const fcl_planner *p)
{
    const fcl_recipe *r = p->recipe;
    const bool reaches_back = r->reader[r->lead]->overreads && p->alignment < r->vector;
    return reaches_back && r->columns > 1 && r->one_run && !r->packed &&
           r->merge != FOLDCL_MERGE_EACH_STEP;
}

static foldcl_status plan_launches(fcl_planner *p, fcl_reading reading)
{
    const fcl_fold_policy *policy = fcl_fold_policy_of(p->traits);
    fcl_recipe *r = p->recipe;
    fcl_schedule *schedule = p->schedule;
    fcl_fold_detail *detail = DETAIL_OF(fcl_fold_detail, schedule);
    TRY(fcl_plan_access(p, reading));
    if (fcl_plan_staged_fold(p))
        return FOLDCL_OK;
    fcl_plan_state(p);
    fcl_team team = wanted_team(p, policy);
    TRY(fcl_settle_team(p, &team, (fcl_team_needs){r->state_bytes, .any_lanes = true}));
    if (policy->teams && !p->request->general)
        fit_columns(p, &team);

    const int64_t run_lanes = fcl_run_lanes(p, team.lanes);
    fcl_plan_geometry(p, run_lanes);
    const int64_t abreast = team.lanes / run_lanes;
    const int64_t steps =
        r->whole_slices ? 1 : max64(ceil_div((int64_t)schedule->geometry.tiles, abreast), 1);
    fcl_plan_fold_walk(p, steps);
    detail->first_apart = takes_first_apart(p);
    if (p->model)
        *detail = *DETAIL_OF(const fcl_fold_detail, p->model);
    fcl_limit_registers(p);

    share_t share = policy->teams ? share_by_waves(p, policy, &team, steps)
                                  : share_by_jobs(p, detail->panel, &team, steps);
    share.splits = clamp64(fcl_scratch_budget(p) / r->state_bytes / p->workers, 1, share.splits);
    const int64_t together = detail->panel_takes_runs && !p->forced.splits
                                 ? max64((int64_t)schedule->geometry.run_tiles, 1)
                                 : 1;
    const int64_t split_steps =
        together * ceil_div(steps / together, p->forced.splits ? p->forced.splits : share.splits);
    const int64_t splits = p->forced.splits ? p->forced.splits : ceil_div(steps, split_steps);
    schedule->chosen.splits = (int)splits;
    schedule->why_splits = p->forced.splits ? "forced"
                           : splits > 1     ? "the outputs alone would not fill the device"
                                            : "a second launch would not pay";

    fcl_launch *fold =
        fcl_add_launch(p, "fold", &team, p->workers, share.rounds, splits, p->input_bytes);
    fold->grid.tiles_per_split = (uint64_t)(split_steps * abreast);
    fold->local_bytes = fcl_local_bytes(r, team.group_size, 0);
    fcl_add_fold_merge(p, &team, splits);
    return fcl_check_steps(p, max64(split_steps * share.rounds, splits / team.lanes / 4));
}

foldcl_status fcl_plan_fold(fcl_planner *p)
{
    const fcl_reading reading = {.packs = true,
                                 .wide_indices = p->request->to_records ||
                                                 fcl_whole_length(p->request) >= INT32_MAX};
    p->recipe->index_bits = reading.wide_indices ? 64 : 32;
    fcl_deferral deferral;
    if (!fcl_find_deferral(p, &deferral))
        return plan_launches(p, reading);
    DETAIL_OF(fcl_fold_detail, p->schedule)->defers = true;
    fcl_planner columns = *p;
    columns.request = &deferral.request;
    columns.problem = &deferral.problem;
    TRY(plan_launches(&columns, (fcl_reading){.wide_indices = reading.wide_indices}));
    fcl_finish_deferral(p, &columns, deferral.axes,
                        &DETAIL_OF(fcl_fold_detail, p->schedule)->last_geometry);
    return FOLDCL_OK;
}
