/* Plans top-k. Small k is selected in one read, into a sorted list per split.
 * Large k is found by radix select and sorted in pieces. Lists are then merged. */
#include "planner.h"

/* The longest list that a work-item keeps in registers. */
#define LIST_MOST 16
/* The longest slice for a sorting network, whose narrow entries have 13 bits of index. */
#define NETWORK_MOST 4096
/* The largest k for a work-item's heap, and the pieces that it sorts beyond. */
#define HEAP_MOST 2048
#define HEAP_PIECE 256

typedef struct {
    fcl_planner *p;
    fcl_team team;
    int64_t rounds;
    int64_t entry_bytes;
    int64_t capacity; /* of a team's buffer; 0 for work-items */
    /* Lists go back and forth between two areas of scratch, counted in entries. */
    int64_t base, area_size[2];
    int area;
    int64_t lists, width; /* in that area, per row */
} topk_t;

static fcl_team wanted_team(fcl_planner *p)
{
    const int64_t k = p->request->k, blocks = ceil_div(p->units, p->recipe->unroll);
    const bool many = p->workers >= (int64_t)p->traits->units * 256;
    if (p->traits->cpu) {
        p->schedule->why_strategy = "a CPU core is fastest alone on a long stretch of memory";
        return (fcl_team){1, 1, 1};
    }
    /* A team's set-up outweighs a short slice sooner, the more it must sort. */
    const int64_t shortest = p->element_bytes <= 2 ? 512 : k > 4 ? 128 : 64;
    if (k <= LIST_MOST && many && (p->kept_is_inner || p->request->length <= shortest)) {
        p->schedule->why_strategy = "the best entries of each of many slices fit in registers";
        return (fcl_team){p->aims.group_size, 1, 1};
    }
    /* The first floor needs more lanes than k, and sorting wants them too. */
    int64_t lanes = max64(floor_pow2(blocks / p->aims.steps), max64(ceil_pow2(2 * k), 8));
    if (p->workers < (int64_t)p->traits->units * 16)
        lanes = max64(lanes, ceil_pow2(blocks));
    lanes = min64(lanes, p->aims.group_size);
    p->schedule->why_strategy = "lanes are matched to the length of a slice and to k";
    return (fcl_team){max64(lanes, min64(p->traits->subgroup_width, p->aims.group_size)), lanes, 1};
}

static int64_t buffer_bytes(const topk_t *t, int64_t capacity)
{
    return t->team.group_size / t->team.lanes * (capacity * t->entry_bytes + 4) + 12;
}

/* Sizes the buffers, and decides whether k is too large for them. */
static void choose_method(topk_t *t)
{
    fcl_planner *p = t->p;
    const int64_t k = p->request->k;
    if (p->recipe->strategy == FOLDCL_STRATEGY_WORK_ITEM) {
        p->recipe->radix = k > HEAP_MOST;
        p->recipe->list = k > LIST_MOST ? 0 : (int)max64(ceil_pow2(k), 4);
        p->recipe->network = p->recipe->list && !p->traits->cpu && !p->traits->small_blocks &&
                             !p->traits->fears_networks &&
                             p->request->length <= (p->kept_is_inner ? 64 : NETWORK_MOST);
        return;
    }
    /* Room for twice k keeps compactions rare; a slice that fits needs none. */
    const int64_t wanted = ceil_pow2(min64(2 * k, p->request->length));
    t->capacity = clamp64(min64(wanted, 4096), 2 * t->team.lanes, INT32_MAX);
    while (buffer_bytes(t, t->capacity) > fcl_local_budget(p->traits))
        t->capacity /= 2;
    p->recipe->radix = t->capacity < wanted;
}

static int64_t selection_turns(const topk_t *t)
{
    const fcl_planner *p = t->p;
    const int64_t k = p->request->k;
    if (p->recipe->radix || !t->capacity)
        return 4 + (p->recipe->radix || p->recipe->list ? 0 : 2 * floor_log2(k));
    /* The buffer is sorted when it is full, or after each step. */
    const int64_t depth = floor_log2(t->capacity);
    const int64_t sort = depth * (depth + 1) / 2 * (t->capacity / 2 / t->team.lanes + 2);
    const int64_t between = p->recipe->merge == FOLDCL_MERGE_EACH_STEP
                                ? (int64_t)p->recipe->unroll * p->recipe->vector
                                : max64(t->capacity - k, t->capacity / 2) / t->team.lanes;
    return 2 + sort / max64(between, 1);
}

/* Points a launch at the present lists, and makes what it writes the present ones. */
static void pass_lists(topk_t *t, fcl_launch *launch, int64_t lists, int64_t width)
{
    const fcl_planner *p = t->p;
    lists_t *l = &launch->lists;
    l->from = (uint64_t)t->area;
    l->from_lists = (uint64_t)t->lists;
    l->from_width = (uint64_t)t->width;
    t->area = !t->area;
    l->to = (uint64_t)t->area;
    l->to_width = (uint64_t)width;
    l->last = lists == 1 && launch->kernel != KERNEL_RADIX_GATHER;
    t->lists = lists;
    t->width = width;
    const bool heap = !t->capacity && !p->recipe->list && launch->kernel != KERNEL_MERGE_LISTS;
    if (!l->last || heap)
        t->area_size[t->area] = max64(
            t->area_size[t->area], min64(saturating_mul(p->workers, lists * width), MAX_ELEMENTS));
}

static void add_select(topk_t *t, fcl_kernel kernel, int64_t lists, int64_t width, int64_t share)
{
    fcl_planner *p = t->p;
    const int64_t bytes = kernel == KERNEL_SELECT_VALUES ? p->input_bytes : 0;
    fcl_launch *launch = fcl_add_launch(p, kernel, &t->team, p->workers, t->rounds, lists, bytes);
    launch->stage.tiles_per_split = (uint64_t)share;
    launch->lists.capacity = (uint32_t)t->capacity;
    launch->local_bytes = t->capacity ? buffer_bytes(t, t->capacity) : 0;
    pass_lists(t, launch, lists, width);
}

static void add_merges(topk_t *t)
{
    fcl_planner *p = t->p;
    const int64_t k = p->request->k, span = p->traits->cpu ? 16384 : 4;
    const fcl_team items = {p->traits->cpu ? 1 : t->team.group_size, 1, 1};
    while (t->lists > 1) {
        /* One more selection beats several launches, if it has little to do. */
        const int64_t entries = t->lists * t->width;
        if (!p->recipe->radix && k <= max64(t->team.lanes, 64) &&
            entries <= (p->traits->cpu ? 4096 : 64 * t->team.lanes)) {
            add_select(t, KERNEL_SELECT_ENTRIES, 1, k, entries);
            return;
        }
        const int64_t lists = ceil_div(t->lists, 2), width = min64(2 * t->width, k);
        const int64_t jobs = saturating_mul(p->workers, lists * ceil_div(width, span));
        fcl_launch *launch = fcl_add_launch(p, KERNEL_MERGE_LISTS, &items, jobs, 1, 1, 0);
        launch->stage.splits = (uint64_t)lists;
        launch->lists.span = (uint32_t)span;
        pass_lists(t, launch, lists, width);
    }
}

/* `most` is the most splits that pay, and `affordable` the most that fit. Returns the tiles of
 * each. */
static int64_t choose_splits(fcl_planner *p, int64_t groups, int64_t most, int64_t affordable)
{
    const int64_t tiles = (int64_t)p->schedule->geometry.tiles;
    /* Radix select has no lists to merge, so more groups cost it nothing. */
    const int64_t occupancy = (int64_t)p->aims.occupancy * (p->recipe->radix ? 4 : 1);
    const int64_t wanted = p->traits->cpu ? fcl_cpu_jobs(p) : p->traits->units * occupancy;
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
    const int64_t k = p->request->k;
    fcl_plan_geometry(p, t->team.lanes);
    const int64_t groups = ceil_div(p->workers, t->team.group_size / t->team.lanes);
    /* A split must see many times k to skip most of it, and more so on a CPU,
     * which has few cores to gain. */
    int64_t most = p->request->length / (k * (p->traits->cpu ? 1024 : 16));
    const int64_t affordable = fcl_scratch_budget(p) / (2 * k * t->entry_bytes) / p->workers;
    most = min64(most, affordable);
    if (!p->traits->cpu && p->schedule->geometry.tiles <= 4)
        most = 1;
    const int64_t share = choose_splits(p, groups, most, p->traits->cpu ? most : affordable);
    add_select(t, KERNEL_SELECT_VALUES, p->schedule->chosen.splits, k, share);
}

static fcl_launch *add_radix(fcl_planner *p, fcl_kernel kernel, const fcl_team *group,
                             int64_t share)
{
    const bool reads = kernel == KERNEL_RADIX_COUNT || kernel == KERNEL_RADIX_GATHER;
    fcl_launch *launch =
        fcl_add_launch(p, kernel, group, p->workers, 1, reads ? p->schedule->chosen.splits : 1,
                       reads ? p->input_bytes : 0);
    launch->stage.tiles_per_split = (uint64_t)share;
    launch->local_bytes = kernel == KERNEL_RADIX_COUNT ? 4 * RADIX_BINS : 8 * group->group_size;
    return launch;
}

static void add_digits(fcl_planner *p, const fcl_team *group, int64_t share, bool of_index,
                       int bits)
{
    while (bits > 0) {
        const int digit = (int)min64(bits, RADIX_BITS);
        bits -= digit;
        const lists_t lists = {.digit_shift = (uint32_t)bits,
                               .digit_bits = (uint32_t)digit,
                               .digit_of_index = of_index};
        add_radix(p, KERNEL_RADIX_COUNT, group, share)->lists = lists;
        add_radix(p, KERNEL_RADIX_CHOOSE, group, share)->lists = lists;
    }
}

static foldcl_status plan_radix(topk_t *t)
{
    fcl_planner *p = t->p;
    const int64_t k = p->request->k, length = p->request->length;
    if (k > INT32_MAX)
        return UNSUPPORTED(p->error, "k is %" PRId64 ", but the limit is 2^31 - 1", k);
    if (fcl_local_budget(p->traits) < 4 * (int64_t)RADIX_BINS)
        return UNSUPPORTED(p->error, "k = %" PRId64 " needs over 8 KiB of local memory", k);
    const int64_t size = p->traits->cpu ? 1 : min64(256, p->traits->max_group);
    const fcl_team group = {size, size, 1};
    fcl_plan_geometry(p, size);
    const int64_t share = choose_splits(p, p->workers, length / (4 * (int64_t)RADIX_BINS),
                                        p->traits->cpu ? 1 : 1 << 20);

    add_radix(p, KERNEL_RADIX_START, &group, share);
    if (k < length) {
        add_digits(p, &group, share, false, foldcl_dtype_size(p->request->element) == 8 ? 64 : 32);
        add_digits(p, &group, share, true, floor_log2(length) + 1);
    }
    pass_lists(t, add_radix(p, KERNEL_RADIX_GATHER, &group, share), 1, k);
    t->base =
        min64(saturating_mul(p->workers, ceil_div(sizeof(radix_t), t->entry_bytes)), MAX_ELEMENTS);
    const int64_t piece = min64(t->capacity ? t->capacity : HEAP_PIECE, k);
    add_select(t, KERNEL_SELECT_ENTRIES, ceil_div(k, piece), piece, piece);
    return FOLDCL_OK;
}

/* Turns area numbers into offsets, now that the areas' sizes are known. */
static void place_lists(const topk_t *t)
{
    const fcl_planner *p = t->p;
    const uint64_t start[2] = {(uint64_t)t->base, (uint64_t)(t->base + t->area_size[0])};
    for (int i = 0; i < p->schedule->launch_count; i++) {
        lists_t *l = &p->schedule->launches[i].lists;
        l->k = (uint64_t)p->request->k;
        l->from = start[l->from];
        l->to = start[l->to];
        l->rank_stride[0] = p->problem->rank_stride[0];
        l->rank_stride[1] = p->problem->rank_stride[1];
    }
    p->schedule->scratch_bytes = (t->base + t->area_size[0] + t->area_size[1]) * t->entry_bytes;
}

foldcl_status fcl_plan_topk(fcl_planner *p)
{
    topk_t t = {.p = p, .team = wanted_team(p), .rounds = 1};
    t.entry_bytes =
        foldcl_dtype_size(p->request->element) <= 4 && p->recipe->index_bits == 32 ? 8 : 16;
    /* The least buffer is two entries a lane, and a count. */
    TRY(fcl_settle_team(p, &t.team, 2 * t.entry_bytes + 16));
    if (p->traits->cpu)
        t.rounds = ceil_div(p->workers, 64 * fcl_cpu_jobs(p) * (t.team.group_size / t.team.lanes));
    if (p->forced.output_vectors == FOLDCL_ON) {
        t.rounds = max64(t.rounds, p->recipe->vector);
        p->schedule->chosen.output_vectors = FOLDCL_ON;
    }
    choose_method(&t);
    p->selection_turns = selection_turns(&t);
    if (p->recipe->radix)
        TRY(plan_radix(&t));
    else
        plan_one_read(&t);
    add_merges(&t);
    place_lists(&t);
    return fcl_check_steps(
        p, ceil_div((int64_t)p->schedule->geometry.tiles, p->schedule->chosen.splits));
}
