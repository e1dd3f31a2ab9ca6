#include "family/select/topk/plan.h"

#include "family/select/topk/gather.h"
#include "family/select/topk/radix.h"
#include "family/select/topk/shortlist.h"
#include "family/select/topk/sift.h"
#include "family/select/topk/twins.h"
#include "plan/access.h"
#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/local.h"
#include "plan/team.h"

/* Entries are sorted and counted 8 at a time. */
#define LEAST_CAPACITY 8

/* Doubled if the elements stay packed. */
static int64_t team_unroll(const fcl_topk_planner *t)
{
    const fcl_planner *p = t->p;
    const fcl_recipe *r = p->recipe;
    const int64_t doubled = 2 * (int64_t)r->unroll;
    const bool fits = doubled <= MAX_FORCED_UNROLL && doubled * r->vector <= 64 &&
                      !p->traits->quirks.few_registers && !p->traits->quirks.small_blocks;
    const bool is_free = !fcl_forces_any(p->request) && !p->request->has_code;
    return is_free && fits && fcl_compares_pairs(p->request, r, p->traits) ? doubled : r->unroll;
}

static int64_t most_peaks(const fcl_topk_planner *t)
{
    const fcl_recipe *r = t->p->recipe;
    return min64(t->policy->team.most_peaks, floor_pow2((int64_t)r->unroll * r->vector));
}

/* Of a whole team. They are compared four at a time. */
static int64_t wanted_peaks(const fcl_topk_planner *t)
{
    return ceil_pow2(max64(t->p->request->per_slice * t->policy->team.peaks_per_k, 4));
}

static int64_t wanted_lanes(const fcl_topk_planner *t, int64_t unroll)
{
    const fcl_planner *p = t->p;
    const fcl_topk_policy *policy = t->policy;
    const int64_t k = p->request->per_slice, blocks = ceil_div(p->run_vectors, unroll);
    if (p->workers < (int64_t)p->traits->compute_units * policy->team.few_workers_per_unit &&
        blocks >= 2 * k)
        return ceil_pow2(blocks);
    const int64_t for_floor =
        max64(min64(blocks, ceil_div(k * policy->team.tile_per_k, unroll * p->recipe->vector)),
              ceil_div(wanted_peaks(t), most_peaks(t)));
    const int64_t for_counting = clamp64(k, 2, policy->team.small_k);
    const int64_t for_steps = floor_pow2(min64(blocks / p->aims.steps, policy->team.usual_lanes));
    return max64(for_steps, ceil_pow2(max64(for_floor, for_counting)));
}

static fcl_team wanted_team(const fcl_topk_planner *t, int64_t unroll)
{
    fcl_planner *p = t->p;
    const fcl_topk_policy *policy = t->policy;
    const int64_t k = p->request->per_slice;
    if (!policy->teams) {
        p->schedule->why_strategy = "a CPU core is fastest alone on a long stretch of memory";
        return (fcl_team){1, 1, 1};
    }
    const bool many =
        p->workers >= (int64_t)p->traits->compute_units * policy->list.from_workers_per_unit;
    if (many && (p->kept_is_inner ? k <= policy->list.most_k : fcl_is_short_row(t))) {
        p->schedule->why_strategy = "the best entries of each of many slices fit in registers";
        return (fcl_team){p->aims.group_size, 1, 1};
    }
    const int64_t lanes = min64(wanted_lanes(t, unroll), p->aims.group_size);
    const int64_t group =
        k > policy->team.small_k ? policy->team.sorting_group : p->traits->subgroup_width;
    p->schedule->why_strategy = "lanes are matched to the length of a slice and to k";
    return (fcl_team){clamp64(group, lanes, p->aims.group_size), lanes, 1};
}

static void choose_peaks(const fcl_topk_planner *t)
{
    const fcl_planner *p = t->p;
    const int64_t wanted = wanted_peaks(t);
    t->detail->team.peaks = (int)clamp64(wanted / t->team.lanes, 1, most_peaks(t));
    while (t->detail->team.peaks > 1 && fcl_buffer_bytes(t, 0) > fcl_local_budget(p->traits))
        t->detail->team.peaks /= 2;
    const int64_t k = p->request->per_slice;
    t->detail->team.judges =
        (int)min64(t->team.lanes, max64(2 * wanted, t->policy->team.least_judges));
    t->detail->team.ranked = t->team.lanes < 2 * k && k <= t->policy->team.small_k ? 2 : 1;
    if (p->model)
        t->detail->team = DETAIL_OF(const fcl_topk_detail, p->model)->team;
}

/* Halves the entries of each buffer until all fit. */
static int64_t fit_capacity(const fcl_topk_planner *t, int64_t usual)
{
    const int64_t least = max64(2 * t->team.lanes, LEAST_CAPACITY);
    int64_t capacity = max64(min64(usual, t->policy->team.most_capacity), least);
    while (capacity > least && fcl_buffer_bytes(t, capacity) > fcl_local_budget(t->p->traits))
        capacity /= 2;
    return capacity;
}

/* Sizes the buffers, and decides whether k is too large for them. */
static void choose_method(fcl_topk_planner *t)
{
    fcl_planner *p = t->p;
    const int64_t k = p->request->per_slice;
    if (p->recipe->strategy == FOLDCL_STRATEGY_WORK_ITEM) {
        const fcl_quirks *quirks = &p->traits->quirks;
        const int longest = p->kept_is_inner ? t->policy->network.most_column_length
                                             : t->policy->network.most_length;
        t->detail->radix = k > t->policy->heap.most_k || fcl_prefers_sample(t);
        t->detail->list = k > t->policy->list.most_k ? 0 : (int)max64(ceil_pow2(k), 4);
        t->detail->network = t->detail->list && p->request->length <= longest &&
                             !quirks->small_blocks && !quirks->breaks_networks;
        return;
    }
    choose_peaks(t);
    /* Room for twice k keeps compactions rare; a slice that fits needs none. */
    const int64_t length = p->request->length, wanted = ceil_pow2(min64(2 * k, length));
    t->capacity =
        fit_capacity(t, ceil_pow2(min64(max64(2 * k, t->policy->team.least_capacity), length)));
    t->detail->compares = fcl_should_compare(t);
    const bool samples = !t->detail->compares && fcl_prefers_sample(t);
    if (samples)
        t->capacity = fit_capacity(t, ceil_pow2(length));
    t->detail->radix = samples || t->capacity < wanted;
    t->detail->merged =
        t->detail->compares ? 0 : fcl_merged_for(p, t->capacity, t->entry_bytes, t->team.lanes);
}

static int64_t selection_turns(const fcl_topk_planner *t)
{
    const fcl_planner *p = t->p;
    const int64_t k = p->request->per_slice;
    if (t->detail->radix || !t->capacity)
        return 4 + (t->detail->radix || t->detail->list ? 0 : 2 * floor_log2(k));
    /* The buffer is sorted when it is full, or after each step. */
    const int64_t depth = floor_log2(t->capacity);
    const int64_t sort = depth * (depth + 1) / 2 * (t->capacity / 2 / t->team.lanes + 2);
    const int64_t between = p->recipe->merge == FOLDCL_MERGE_EACH_STEP
                                ? (int64_t)p->recipe->unroll * p->recipe->vector
                                : max64(t->capacity - k, t->capacity / 2) / t->team.lanes;
    return 2 + sort / max64(between, 1);
}

static void plan_one_read(fcl_topk_planner *t)
{
    fcl_planner *p = t->p;
    const int64_t k = p->request->per_slice;
    fcl_plan_geometry(p, t->team.lanes);
    const int64_t groups = ceil_div(p->workers, t->team.group_size / t->team.lanes);
    int64_t most = p->request->length / (k * t->policy->splits.length_per_k);
    const int64_t affordable = fcl_scratch_budget(p) / (2 * k * t->entry_bytes) / p->workers;
    most = min64(most, affordable);
    if ((int64_t)p->schedule->geometry.tiles <= t->policy->splits.above_tiles)
        most = 1;
    const int64_t share = fcl_split_rows(t, groups, most, t->policy->teams ? affordable : most);
    fcl_add_select(t, true, p->schedule->chosen.splits, k, share, p->schedule->chosen.splits == 1);
}

static foldcl_status plan_reading(const fcl_topk_planner *t)
{
    static const fcl_shape_kind kind = SHAPE_TOPK;
    const fcl_recipe *r = t->p->recipe;
    TRY(fcl_plan_access(t->p,
                        (fcl_reading){.one_output = true,
                                      .keeps_heads = true,
                                      .fills_blocks = true,
                                      .most_block = t->policy->most_block /
                                                    (t->p->traits->quirks.few_registers ? 2 : 1),
                                      .kind = &kind}));
    if (!fcl_can_mark(r))
        return UNSUPPORTED(t->p->error, "topk needs unroll times vector to be at most 64, not %d",
                           r->unroll * r->vector);
    return FOLDCL_OK;
}

static void choose_entries(fcl_topk_planner *t, bool light)
{
    t->detail->light = light;
    t->entry_bytes = fcl_entry_bytes(t->p, light);
    choose_method(t);
}

static void choose_program(fcl_topk_planner *t)
{
    const fcl_planner *p = t->p;
    if (p->model) {
        const fcl_topk_detail *model = DETAIL_OF(const fcl_topk_detail, p->model);
        choose_entries(t, model->light);
        t->detail->radix = model->radix;
        t->detail->network = model->network;
        return;
    }
    choose_entries(t, fcl_fits_light(p->request));
    /* Radix select needs whole words for the key and the index. */
    if (t->detail->radix)
        choose_entries(t, false);
}

static void limit_registers(const fcl_topk_planner *t)
{
    const fcl_planner *p = t->p;
    fcl_recipe *r = p->recipe;
    const bool is_plain =
        t->entry_bytes <= 8 && !p->request->has_code && !fcl_forces_any(p->request);
    if (!t->capacity || !is_plain || t->detail->compares ||
        p->request->per_slice < t->policy->team.limited_from_k)
        return;
    r->registers =
        t->detail->merged > 8 ? t->policy->team.merging_registers : t->policy->team.registers;
}

foldcl_status fcl_plan_topk(fcl_planner *p)
{
    fcl_topk_planner t = {p, fcl_topk_policy_of(p->traits), DETAIL_OF(fcl_topk_detail, p->schedule),
                          .rounds = 1};
    if (p->request->aux_count)
        return fcl_plan_gather(p);
    TRY(plan_reading(&t));
    TRY(fcl_plan_shortlist(&t));
    if (p->schedule->launch_count)
        return FOLDCL_OK;
    if (fcl_should_gather(p)) {
        *p->recipe = (fcl_recipe){.lead = p->problem->lead};
        return fcl_plan_gather(p);
    }
    if (fcl_suits_twins(&t))
        return fcl_plan_twins(&t);
    const int64_t unroll = team_unroll(&t);
    t.team = wanted_team(&t, unroll);
    /* A lane's share of the least buffer, and of the words before it. */
    const int64_t lanes = p->forced.lanes ? p->forced.lanes : max64(t.team.lanes, 2);
    const int64_t item_bytes = max64(LEAST_CAPACITY / lanes, 2) * fcl_entry_bytes(p, false) + 16;
    TRY(fcl_settle_team(p, &t.team, (fcl_team_needs){item_bytes, .no_exchange = true}));
    fcl_fit_block(&t, unroll);
    if (!t.policy->teams)
        t.rounds = ceil_div(p->workers, t.policy->splits.groups_per_job * fcl_jobs(p) *
                                            (t.team.group_size / t.team.lanes));
    if (p->forced.output_vectors == FOLDCL_ON) {
        t.rounds = max64(t.rounds, p->recipe->reads_alone ? p->recipe->vector : 1);
        p->schedule->chosen.output_vectors = FOLDCL_ON;
    }
    choose_program(&t);
    limit_registers(&t);
    p->element_turns = selection_turns(&t);
    if (t.detail->radix)
        TRY(fcl_plan_radix(&t));
    else if (t.detail->compares)
        fcl_plan_comparing(&t);
    else
        plan_one_read(&t);
    fcl_add_merges(&t);
    fcl_place_lists(&t);
    /* Entries carry their indices, so one program serves both directions. */
    p->recipe->backward = false;
    return fcl_check_steps(
        p, ceil_div((int64_t)p->schedule->geometry.tiles, p->schedule->chosen.splits));
}
