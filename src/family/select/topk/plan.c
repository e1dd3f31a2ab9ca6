#include "family/select/topk/plan.h"

#include "family/select/topk/policy.h"
#include "plan/access.h"
#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/local.h"
#include "plan/team.h"

typedef struct {
    fcl_planner *p;
    const fcl_topk_policy *policy;
    fcl_topk_detail *detail;
    fcl_team team;
    int64_t rounds;
    int64_t entry_bytes;
    int64_t capacity; /* of a team's buffer; 0 for work-items */
    /* Lists go back and forth between two areas of scratch, counted in entries. */
    int64_t base, area_size[2];
    int area;
    int64_t lists, width; /* in that area, per row */
} topk_t;

static fcl_team wanted_team(const topk_t *t)
{
    fcl_planner *p = t->p;
    const fcl_topk_policy *policy = t->policy;
    const int64_t k = p->request->per_slice, blocks = ceil_div(p->run_vectors, p->recipe->unroll);
    const int64_t compute_units = p->traits->compute_units;
    if (!policy->teams) {
        p->schedule->why_strategy = "a CPU core is fastest alone on a long stretch of memory";
        return (fcl_team){1, 1, 1};
    }
    const bool many = p->workers >= compute_units * policy->list.from_workers_per_unit;
    const int64_t longest = p->element_bytes <= 2      ? policy->list.narrow_length
                            : k > policy->list.small_k ? policy->list.length
                                                       : policy->list.small_k_length;
    if (k <= policy->list.most_k && many && (p->kept_is_inner || p->request->length <= longest)) {
        p->schedule->why_strategy = "the best entries of each of many slices fit in registers";
        return (fcl_team){p->aims.group_size, 1, 1};
    }
    int64_t lanes = max64(floor_pow2(blocks / p->aims.steps),
                          max64(ceil_pow2(2 * k), policy->team.least_lanes));
    if (p->workers < compute_units * policy->team.few_workers_per_unit)
        lanes = max64(lanes, ceil_pow2(blocks));
    lanes = min64(lanes, p->aims.group_size);
    p->schedule->why_strategy = "lanes are matched to the length of a slice and to k";
    return (fcl_team){max64(lanes, min64(p->traits->subgroup_width, p->aims.group_size)), lanes, 1};
}

static int64_t buffer_bytes(const topk_t *t, int64_t capacity)
{
    const int64_t teams = t->team.group_size / t->team.lanes;
    return fcl_local_bytes(t->p->recipe, t->team.group_size,
                           BUFFERS_BYTES(teams, capacity, t->entry_bytes));
}

static lists_t *lists_of(const topk_t *t, const fcl_launch *launch)
{
    return &t->detail->lists[launch - t->p->schedule->launches];
}

/* Sizes the buffers, and decides whether k is too large for them. */
static void choose_method(topk_t *t)
{
    fcl_planner *p = t->p;
    const int64_t k = p->request->per_slice;
    if (p->recipe->strategy == FOLDCL_STRATEGY_WORK_ITEM) {
        const fcl_quirks *quirks = &p->traits->quirks;
        const int longest = p->kept_is_inner ? t->policy->network.most_column_length
                                             : t->policy->network.most_length;
        t->detail->radix = k > t->policy->heap.most_k;
        t->detail->list = k > t->policy->list.most_k ? 0 : (int)max64(ceil_pow2(k), 4);
        t->detail->network = t->detail->list && p->request->length <= longest &&
                             !quirks->small_blocks && !quirks->breaks_networks;
        return;
    }
    /* Room for twice k keeps compactions rare; a slice that fits needs none. */
    const int64_t wanted = ceil_pow2(min64(2 * k, p->request->length));
    t->capacity =
        clamp64(min64(wanted, t->policy->team.most_capacity), 2 * t->team.lanes, INT32_MAX);
    while (buffer_bytes(t, t->capacity) > fcl_local_budget(p->traits))
        t->capacity /= 2;
    t->detail->radix = t->capacity < wanted;
}

static int64_t selection_turns(const topk_t *t)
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

/* Points a launch at the present lists, and makes what it writes the present ones. The `last`
 * writes the results instead, though a heap still needs its list to work in. */
static void pass_lists(topk_t *t, const fcl_launch *launch, int64_t lists, int64_t width, bool last,
                       bool heap)
{
    lists_t *l = lists_of(t, launch);
    l->from = (uint64_t)t->area;
    l->from_lists = (uint64_t)t->lists;
    l->from_width = (uint64_t)t->width;
    t->area = !t->area;
    l->to = (uint64_t)t->area;
    l->to_width = (uint64_t)width;
    l->last = last;
    t->lists = lists;
    t->width = width;
    if (!last || heap)
        t->area_size[t->area] =
            max64(t->area_size[t->area],
                  min64(saturating_mul(t->p->workers, lists * width), MAX_ELEMENTS));
}

static void add_select(topk_t *t, bool from_input, int64_t lists, int64_t width, int64_t share)
{
    fcl_planner *p = t->p;
    fcl_launch *launch =
        fcl_add_launch(p, from_input ? "select_values" : "select_entries", &t->team, p->workers,
                       t->rounds, lists, from_input ? p->input_bytes : 0);
    launch->grid.tiles_per_split = (uint64_t)share;
    launch->local_bytes = t->capacity ? buffer_bytes(t, t->capacity) : 0;
    lists_of(t, launch)->capacity = (uint32_t)t->capacity;
    pass_lists(t, launch, lists, width, lists == 1, !t->capacity && !t->detail->list);
}

static void add_merges(topk_t *t)
{
    fcl_planner *p = t->p;
    const int64_t k = p->request->per_slice, span = t->policy->merge.span;
    const fcl_team items = {t->policy->teams ? t->team.group_size : 1, 1, 1};
    while (t->lists > 1) {
        const int64_t entries = t->lists * t->width;
        if (!t->detail->radix && k <= max64(t->team.lanes, t->policy->merge.most_k) &&
            entries <=
                t->policy->merge.entries + t->policy->merge.entries_per_lane * t->team.lanes) {
            add_select(t, false, 1, k, entries);
            return;
        }
        const int64_t lists = ceil_div(t->lists, 2), width = min64(2 * t->width, k);
        const int64_t jobs = saturating_mul(p->workers, lists * ceil_div(width, span));
        fcl_launch *launch = fcl_add_launch(p, "merge_lists", &items, jobs, 1, 1, 0);
        launch->grid.splits = (uint64_t)lists;
        lists_of(t, launch)->span = (uint32_t)span;
        pass_lists(t, launch, lists, width, lists == 1, false);
    }
}

/* `most` is the most splits that pay, and `affordable` the most that fit. Returns the tiles of
 * each. */
static int64_t choose_splits(const topk_t *t, int64_t groups, int64_t most, int64_t affordable)
{
    fcl_planner *p = t->p;
    const int64_t tiles = (int64_t)p->schedule->geometry.tiles;
    const int64_t occupancy =
        (int64_t)p->aims.occupancy * (t->detail->radix ? t->policy->radix.occupancy_factor : 1);
    const int64_t wanted = t->policy->teams ? p->traits->compute_units * occupancy : fcl_jobs(p);
    const int64_t splits = max64(clamp64(wanted / groups, 1, max64(most, 1)),
                                 min64(fcl_least_splits(p, tiles), affordable));
    const int64_t share = ceil_div(tiles, p->forced.splits ? p->forced.splits : splits);
    p->schedule->chosen.splits = p->forced.splits ? p->forced.splits : (int)ceil_div(tiles, share);
    p->schedule->why_splits = p->forced.splits ? "forced"
                              : share < tiles  ? "the slices alone would not fill the device"
                                               : "merging lists would not pay";
    return share;
}

static void plan_one_read(topk_t *t)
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
    const int64_t share = choose_splits(t, groups, most, t->policy->teams ? affordable : most);
    add_select(t, true, p->schedule->chosen.splits, k, share);
}

static fcl_launch *add_radix(topk_t *t, const char *kernel, bool reads, const fcl_team *group,
                             int64_t share)
{
    fcl_planner *p = t->p;
    fcl_launch *launch =
        fcl_add_launch(p, kernel, group, p->workers, 1, reads ? p->schedule->chosen.splits : 1,
                       reads ? p->input_bytes : 0);
    launch->grid.tiles_per_split = (uint64_t)share;
    launch->local_bytes =
        fcl_local_bytes(p->recipe, group->group_size, RADIX_TOTALS_BYTES(group->group_size));
    return launch;
}

static void add_digits(topk_t *t, const fcl_team *group, int64_t share, bool of_index, int bits)
{
    while (bits > 0) {
        const int digit = (int)min64(bits, RADIX_BITS);
        bits -= digit;
        const lists_t lists = {.digit_shift = (uint32_t)bits,
                               .digit_bits = (uint32_t)digit,
                               .digit_of_index = of_index};
        fcl_launch *count = add_radix(t, "radix_count", true, group, share);
        count->local_bytes = fcl_local_bytes(t->p->recipe, group->group_size, RADIX_COUNTS_BYTES);
        *lists_of(t, count) = lists;
        *lists_of(t, add_radix(t, "radix_choose", false, group, share)) = lists;
    }
}

static foldcl_status plan_radix(topk_t *t)
{
    fcl_planner *p = t->p;
    const int64_t k = p->request->per_slice, length = p->request->length;
    if (k > INT32_MAX)
        return UNSUPPORTED(p->error, "k is %" PRId64 ", but the limit is 2^31 - 1", k);
    if (fcl_local_budget(p->traits) < RADIX_COUNTS_BYTES)
        return UNSUPPORTED(p->error, "k = %" PRId64 " needs over 8 KiB of local memory", k);
    const int64_t size = min64(t->policy->radix.group_size, p->traits->max_group);
    const fcl_team group = {size, size, 1};
    /* Whole groups read, whichever strategy sorts. */
    p->recipe->reads_alone = false;
    fcl_plan_geometry(p, size);
    const int64_t share = choose_splits(t, p->workers, length / (4 * (int64_t)RADIX_BINS),
                                        t->policy->radix.most_splits);

    lists_of(t, add_radix(t, "radix_start", false, &group, share))->to = !t->area;
    if (k < length) {
        add_digits(t, &group, share, false,
                   foldcl_dtype_size(fcl_element(p->request)) == 8 ? 64 : 32);
        add_digits(t, &group, share, true, floor_log2(length) + 1);
    }
    pass_lists(t, add_radix(t, "radix_gather", true, &group, share), 1, k, false, false);
    t->base =
        min64(saturating_mul(p->workers, ceil_div(sizeof(radix_t), t->entry_bytes)), MAX_ELEMENTS);
    const int64_t piece = min64(t->capacity ? t->capacity : t->policy->heap.piece, k);
    add_select(t, false, ceil_div(k, piece), piece, piece);
    return FOLDCL_OK;
}

/* Turns area numbers into offsets, now that the areas' sizes are known. */
static void place_lists(const topk_t *t)
{
    const fcl_planner *p = t->p;
    const uint64_t start[2] = {(uint64_t)t->base, (uint64_t)(t->base + t->area_size[0])};
    for (int i = 0; i < p->schedule->launch_count; i++) {
        lists_t *l = &t->detail->lists[i];
        l->k = (uint64_t)p->request->per_slice;
        l->from = start[l->from];
        l->to = start[l->to];
        l->rank_stride[0] = p->problem->rank_stride[0];
        l->rank_stride[1] = p->problem->rank_stride[1];
    }
    p->schedule->scratch_bytes = (t->base + t->area_size[0] + t->area_size[1]) * t->entry_bytes;
}

static foldcl_status plan_reading(const topk_t *t)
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
    /* A block's elements are marked in one word. */
    if (r->unroll * r->vector > 64)
        return UNSUPPORTED(t->p->error, "topk needs unroll times vector to be at most 64, not %d",
                           r->unroll * r->vector);
    return FOLDCL_OK;
}

foldcl_status fcl_plan_topk(fcl_planner *p)
{
    topk_t t = {p, fcl_topk_policy_of(p->traits), DETAIL_OF(fcl_topk_detail, p->schedule),
                .rounds = 1};
    TRY(plan_reading(&t));
    t.team = wanted_team(&t);
    t.entry_bytes =
        foldcl_dtype_size(fcl_element(p->request)) <= 4 && p->recipe->index_bits == 32 ? 8 : 16;
    /* The least buffer is two entries a lane, and a count. */
    TRY(fcl_settle_team(p, &t.team, (fcl_team_needs){2 * t.entry_bytes + 16, .no_exchange = true}));
    if (!t.policy->teams)
        t.rounds = ceil_div(p->workers, t.policy->splits.groups_per_job * fcl_jobs(p) *
                                            (t.team.group_size / t.team.lanes));
    if (p->forced.output_vectors == FOLDCL_ON) {
        t.rounds = max64(t.rounds, p->recipe->vector);
        p->schedule->chosen.output_vectors = FOLDCL_ON;
    }
    choose_method(&t);
    if (p->model) {
        const fcl_topk_detail *model = DETAIL_OF(const fcl_topk_detail, p->model);
        t.detail->radix = model->radix;
        t.detail->network = model->network;
    }
    p->element_turns = selection_turns(&t);
    if (t.detail->radix)
        TRY(plan_radix(&t));
    else
        plan_one_read(&t);
    add_merges(&t);
    place_lists(&t);
    /* Entries carry their indices, so one program serves both directions. */
    p->recipe->backward = false;
    return fcl_check_steps(
        p, ceil_div((int64_t)p->schedule->geometry.tiles, p->schedule->chosen.splits));
}
