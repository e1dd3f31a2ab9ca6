/* Plans every operator but top-k: who shares an output, and how work is split. */
#include "planner.h"

typedef struct {
    int count, bytes;
    int slack; /* bytes, for own states that are aligned beyond their fields */
} fields_t;

/* In one lane of all the slots' states. */
static fields_t state_fields(const fcl_planner *p, int width)
{
    const fcl_request *request = p->request;
    const int value = foldcl_dtype_size(request->element) == 8 ? 8 : 4,
              index = p->recipe->index_bits / 8;
    fields_t fields = {0};
    int s = 0;
    do {
        const fcl_slot *slot = &request->slots[s];
        const fcl_body body = slot->op == FOLDCL_TOPK
                                  ? (fcl_body){.longs = 2}
                                  : fcl_slot_body(request, slot, p->recipe->index_bits);
        const int real = fcl_real_bits(request, slot, p->traits) / 8;
        fields.count += body.reals + body.values + body.indices + body.longs + body.ints;
        fields.bytes += body.reals * real + body.values * value + body.indices * index +
                        body.longs * 8 + body.ints * 4;
        if (request->slot_count > 1 && slot->own_alignment > 8)
            fields.slack += 2 * slot->own_alignment + 8 * width;
    } while (++s < request->slot_count);
    return fields;
}

/* A vector is aligned to its size. */
int fcl_state_bytes(const fcl_planner *p, int width)
{
    const fields_t fields = state_fields(p, width);
    return (fields.bytes == 4 * fields.count ? 4 : 8) * fields.count * width + fields.slack;
}

void fcl_plan_state(fcl_planner *p)
{
    fcl_recipe *r = p->recipe;
    const fields_t fields = state_fields(p, r->width);
    r->state_bytes = fcl_state_bytes(p, r->width);
    r->padded = r->state_bytes != fields.bytes * r->width && !fields.slack;
}

static int64_t blocks_per_worker(const fcl_planner *p)
{
    return ceil_div(p->units, p->recipe->unroll) * p->runs;
}

static fcl_team gpu_team(fcl_planner *p)
{
    const int64_t blocks = blocks_per_worker(p), width = p->traits->subgroup_width;
    /* Rows that will be split leave fewer states to merge from larger groups. */
    const bool split_rows = !p->kept_is_inner && p->workers < 8 * (int64_t)p->traits->units;
    const int64_t aimed =
        (int64_t)p->aims.group_size * (split_rows && p->aims.group_size < 256 ? 2 : 1);
    const int64_t group_size = p->forced.group_size ? p->forced.group_size : aimed;
    fcl_team team = {group_size, 1, 1};
    if (p->recipe->packed) {
        p->schedule->why_strategy = "the rows are so short that a work-item does several";
        return team;
    }
    if (p->kept_is_inner) {
        /* Neighbours read neighbouring columns; lanes fill what is left of a subgroup. */
        team.across = min64(ceil_pow2(p->vectors), min64(width, group_size));
        team.lanes = clamp64(width / team.across, 1, floor_pow2(blocks));
        p->schedule->why_strategy = "neighbouring work-items read neighbouring columns";
    } else {
        /* A few lanes make loads coalesce, which narrow types gain less from than
         * they pay in merging. Going beyond a subgroup costs barriers. */
        const int64_t bytes = p->request->length * p->element_bytes;
        const bool shifted = p->recipe->load[p->recipe->lead] == LOAD_SHIFTED;
        const int64_t few = max64(min64(floor_pow2(bytes / (p->element_bytes < 4 ? 128 : 64)), 4),
                                  shifted && bytes / 64 == 2 ? 2 : 1);
        team.lanes = max64(floor_pow2(min64(bytes / 64, blocks) / p->aims.steps), few);
        if (team.lanes > width)
            team.lanes = max64(team.lanes / 4, width);
        p->schedule->why_strategy = "lanes are matched to the length of a slice";
    }
    /* Short runs that adjoin the next output's share its lines of memory, so the
     * group reads those too, and splits fill the device. */
    const fcl_axis *run = &p->problem->reduced[p->run_axis];
    if (!p->kept_is_inner && p->runs > 1 && p->problem->kept[0].stride == run->size &&
        p->vectors >= 64 && run->size * p->element_bytes <= 256) {
        team.lanes = p->element_bytes < 4 ? 2 : 4;
        p->schedule->why_strategy = "neighbouring teams read neighbouring runs";
        return team;
    }
    const int64_t items = (int64_t)p->traits->units * ITEMS_PER_UNIT * 4;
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
    const int64_t columns = p->vectors, covered = ceil_div(columns, team->across) * team->across;
    const int64_t lanes = floor_pow2(team->group_size / columns), size = lanes * columns;
    if (p->recipe->merge != FOLDCL_MERGE_TREE || !p->kept_is_inner || f->group_size || f->lanes ||
        p->traits->cpu || team->lanes * team->across != team->group_size ||
        8 * covered < 9 * columns || lanes < 2 || size > p->traits->max_group ||
        size * p->recipe->state_bytes > fcl_local_budget(p->traits))
        return;
    *team = (fcl_team){size, lanes, columns};
    p->schedule->chosen.lanes = (int)lanes;
    p->schedule->chosen.group_size = (int)ceil_pow2(size);
}

/* With many runs, a team splits into parts that each take a tile of their own.
 * Wider parts read more contiguously, but leave more idle at a run's end. */
static int64_t choose_run_lanes(const fcl_planner *p, int64_t lanes)
{
    if (p->problem->reduced_rank == 1)
        return lanes;
    const int64_t blocks = ceil_div(p->units, p->recipe->unroll);
    const int64_t least = p->kept_is_inner ? 1 : min64(ceil_pow2(blocks), 2);
    int64_t run_lanes = lanes;
    while (run_lanes > least && ceil_div(blocks, run_lanes) * run_lanes > blocks + blocks / 4)
        run_lanes /= 2;
    return run_lanes;
}

typedef struct {
    int64_t rounds, splits;
} share_t;

/* One wave of groups that all fit at once is best, if splitting can fill it
 * evenly. Otherwise many waves keep the last, partly filled one short. */
static int64_t groups_wanted(const fcl_planner *p, const fcl_team *team, int64_t groups)
{
    /* Large states and shifted loads take registers, so fewer groups fit. */
    const fcl_recipe *r = p->recipe;
    const int weight = (r->state_bytes > 32 || fcl_is_folded(r)) +
                       (r->state_bytes > 64 || r->load[r->lead] == LOAD_SHIFTED);
    int64_t wave = max64((int64_t)p->traits->units * p->aims.occupancy * (4 - weight) / 4, 1);
    if (!is_pow2(team->group_size)) {
        const int64_t size =
            ceil_div(team->group_size, p->traits->subgroup_width) * p->traits->subgroup_width;
        wave = max64(wave / p->traits->units * p->aims.group_size / size, 1) * p->traits->units;
    }
    const bool fills = r->one_run && wave / groups * groups >= wave - wave / 8;
    return fills ? wave : max64(wave, (int64_t)p->traits->units * 32);
}

/* Per step that is aimed for, a lane does enough workers to read this much. */
#define SHORT_BYTES INT64_C(32)

static share_t share_on_gpu(fcl_planner *p, const fcl_team *team, int64_t steps)
{
    const int64_t groups = ceil_div(p->workers, team->group_size / team->lanes);
    const int64_t wanted = groups_wanted(p, team, groups);
    /* A second launch costs about as much as eight steps of one group. */
    share_t share = {1, steps > 8 ? clamp64(wanted / groups, 1, steps) : 1};
    /* However few groups that makes, none may run for long. */
    share.splits = max64(share.splits, fcl_least_splits(p, steps));
    const int64_t lane_bytes = max64(p->input_bytes / p->workers / team->lanes, 1);
    share.rounds = clamp64(min64(SHORT_BYTES * p->aims.steps / lane_bytes, groups / wanted), 1, 8);
    return share;
}

static share_t share_on_cpu(fcl_planner *p, const fcl_team *team, int64_t steps)
{
    const int64_t jobs = fcl_cpu_jobs(p), teams = team->group_size / team->lanes;
    const int64_t least = min64(p->recipe->panel, p->workers);
    const int64_t pieces = ceil_div(p->workers, least * teams);
    return (share_t){ceil_div(pieces, jobs) * least, clamp64(jobs / pieces, 1, steps)};
}

static void add_merge(fcl_planner *p, const fcl_team *first, int64_t splits)
{
    const fcl_recipe *r = p->recipe;
    const fcl_launch *fold = &p->schedule->launches[0];
    const bool at_once = p->traits->nvidia >= 7 && r->strategy == FOLDCL_STRATEGY_WORK_GROUP &&
                         fold->batches <= TICKETS && splits <= 32 * first->lanes;
    fcl_team team = {floor_pow2(first->group_size), 1, 1};
    if (at_once) {
        /* The same team gives the same bits, whichever launch merges. */
        team = *first;
    } else if (r->strategy != FOLDCL_STRATEGY_WORK_ITEM) {
        const int64_t span = r->strategy == FOLDCL_STRATEGY_SUBGROUP
                                 ? min64(team.group_size, p->traits->subgroup_width)
                                 : team.group_size;
        team.lanes = min64(ceil_pow2(ceil_div(splits, 4)), span);
        team.across = min64(span / team.lanes, ceil_pow2(p->workers));
    }
    p->schedule->scratch_bytes = saturating_mul(saturating_mul(splits, p->workers), r->state_bytes);
    const int64_t rounds = p->traits->cpu ? clamp64(4096 / splits, 1, p->workers) : 1;
    fcl_launch *merge = fcl_add_launch(p, KERNEL_MERGE_SPLITS, &team, p->workers, rounds, 1, 0);
    merge->stage.splits = (uint64_t)splits;
    merge->local_bytes = fold->local_bytes;
    p->schedule->merges_at_once = at_once;
}

foldcl_status fcl_plan_fold(fcl_planner *p)
{
    fcl_recipe *r = p->recipe;
    fcl_schedule *schedule = p->schedule;
    fcl_plan_state(p);
    schedule->why_strategy = "a CPU core is fastest alone on a long stretch of memory";
    fcl_team team = p->traits->cpu ? (fcl_team){1, 1, 1} : gpu_team(p);
    TRY(fcl_settle_team(p, &team, r->state_bytes));
    fit_columns(p, &team);

    const int64_t run_lanes = choose_run_lanes(p, team.lanes);
    fcl_plan_geometry(p, run_lanes);
    const int64_t abreast = team.lanes / run_lanes;
    const int64_t steps = max64(ceil_div((int64_t)schedule->geometry.tiles, abreast), 1);
    /* A panel's states should stay in the first-level cache. */
    if (p->traits->cpu && r->strategy == FOLDCL_STRATEGY_WORK_ITEM && p->kept_is_inner &&
        p->workers > 1 && steps > 1)
        r->panel = (int)clamp64(floor_pow2((32 << 10) / r->state_bytes), 2, 256);

    share_t share = p->traits->cpu ? share_on_cpu(p, &team, steps) : share_on_gpu(p, &team, steps);
    share.splits = clamp64(fcl_scratch_budget(p) / r->state_bytes / p->workers, 1, share.splits);
    const int64_t split_steps = ceil_div(steps, p->forced.splits ? p->forced.splits : share.splits);
    const int64_t splits = p->forced.splits ? p->forced.splits : ceil_div(steps, split_steps);
    schedule->chosen.splits = (int)splits;
    schedule->why_splits = p->forced.splits ? "forced"
                           : splits > 1     ? "the outputs alone would not fill the device"
                                            : "a second launch would not pay";

    fcl_launch *fold =
        fcl_add_launch(p, KERNEL_FOLD, &team, p->workers, share.rounds, splits, p->input_bytes);
    fold->stage.tiles_per_split = (uint64_t)(split_steps * abreast);
    fold->local_bytes = fcl_uses_local(r) ? team.group_size * r->state_bytes : 0;
    if (splits > 1)
        add_merge(p, &team, splits);
    return fcl_check_steps(p, max64(split_steps * share.rounds, splits / team.lanes / 4));
}
