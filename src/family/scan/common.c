#include "family/scan/common.h"

#include "core/local.h"
#include "plan/access.h"
#include "plan/geometry.h"
#include "plan/launch.h"
#include "plan/local.h"
#include "plan/states.h"

#include <stdlib.h>

int64_t fcl_scan_columns(const fcl_planner *p)
{
    const fcl_problem *problem = p->problem;
    const int64_t run = llabs(problem->reduced[0].stride);
    int64_t columns = 1;
    for (const fcl_axis *a = problem->kept; a < problem->kept + problem->kept_rank; a++)
        columns *= a->stride != 0 && llabs(a->stride) < run ? a->size : 1;
    return columns;
}

bool fcl_scan_is_flat(const fcl_planner *p, int64_t across, int step)
{
    const fcl_problem *problem = p->problem;
    bool flat = !p->request->general;
    for (int i = 0; i < fcl_places(p->request); i++) {
        flat = flat &&
               (p->request->length == 1 || fcl_stride_in(p, fcl_run_of(p), i) == step * across);
        int64_t inside = 1;
        for (const fcl_axis *a = problem->kept; a < problem->kept + problem->kept_rank;
             inside *= a++->size) {
            const int64_t apart = inside < across ? inside : inside * p->request->length;
            flat = flat && (a->size == 1 || fcl_stride_in(p, a, i) == step * apart);
        }
    }
    return flat;
}

int fcl_scan_kept_rank(const fcl_planner *p)
{
    return p->request->general || p->problem->kept_rank > INLINE_AXES ? 0 : p->problem->kept_rank;
}

/* One that guards its range has a second, careful way to take each element. */
bool fcl_scan_is_light(const fcl_planner *p)
{
    bool light = !fcl_scan_stands_once(p) && fcl_state_bytes(p, 1) == fcl_state_weight(p, 1) &&
                 fcl_state_bytes(p, 1) <= fcl_scan_policy_of(p->traits)->light_state_bytes;
    for (int s = 0; s < p->request->slot_count; s++)
        light = light && !p->request->slots[s].own;
    return light;
}

bool fcl_scan_stands_once(const fcl_planner *p)
{
    const fcl_quirks *quirks = &p->traits->quirks;
    return quirks->small_blocks || quirks->drops_copied_stores || fcl_state_bytes(p, 1) > 64;
}

foldcl_status fcl_plan_scan_access(fcl_planner *p, int vector)
{
    const fcl_reading reading = {
        .one_row = true, .stores = true, .wide_indices = p->recipe->index_bits == 64};
    p->forced.vector = vector;
    p->forced.output_vectors = vector > 1 ? FOLDCL_ON : FOLDCL_OFF;
    p->forced.unroll = 1;
    TRY(fcl_plan_access(p, reading));
    fcl_plan_state(p);
    /* A row may take a search for its segment, which leaps up and then halves. */
    p->element_turns = p->request->aux_count ? 2 + 2 * floor_log2(p->request->per_slice + 1) : 0;
    return FOLDCL_OK;
}

void fcl_lay_out_scan(fcl_planner *p)
{
    const fcl_request *request = p->request;
    const fcl_scan_program *program = &fcl_scan_detail_of(p)->program;
    fcl_plan_row_geometry(p, (int64_t)program->items * program->depth);
    scan_t *argument = &fcl_scan_detail_of(p)->argument;
    argument->slice = fcl_make_axis(request->length, 0);
    const int least = fcl_scan_policy_of(p->traits)->bypass_from_bytes;
    argument->bypasses = least && fcl_result_count(request) >= least / fcl_result_bytes(request);
    argument->segments = request->per_slice;
    if (request->aux_count)
        argument->offset_stride =
            request->views[request->input_count].strides[floor_log2(request->reduced)];
}

int64_t fcl_scan_jobs(const fcl_planner *p)
{
    const int64_t most =
        (int64_t)p->traits->compute_units * fcl_scan_policy_of(p->traits)->panels.jobs_per_unit;
    return clamp64(p->input_bytes / p->policy->job_bytes, 1, most);
}

/* Splits read the input twice, which takes half as long again. So they are only for parts that
 * would leave the cores idle for a third of the time. */
int64_t fcl_scan_splits_for(const fcl_planner *p, int64_t parts)
{
    const int64_t units = p->traits->compute_units, jobs = fcl_scan_jobs(p);
    const bool is_enough = parts >= jobs || 3 * parts > 2 * ceil_div(parts, units) * units;
    return is_enough ? 1 : ceil_div(jobs, parts);
}

int64_t fcl_scan_group(const fcl_planner *p, int64_t wanted)
{
    const int64_t room = fcl_local_budget(p->traits) / TEAM_BYTES(1, p->recipe->state_bytes);
    return floor_pow2(clamp64(room, 1, min64(wanted, p->traits->max_group)));
}

/* The group that passes states between splits. Each worker gets as many lanes as leave a few splits
 * to each. */
static fcl_team merging_team(const fcl_planner *p, int64_t splits)
{
    const int64_t items = fcl_scan_group(p, fcl_scan_policy_of(p->traits)->merging_items);
    const int64_t lanes =
        clamp64(items / min64(ceil_pow2(p->workers), 8), 1, floor_pow2(ceil_div(splits, 4)));
    return (fcl_team){items, lanes, items / lanes};
}

foldcl_status fcl_settle_scan_splits(fcl_planner *p, int64_t wanted, int64_t step, int64_t lanes,
                                     fcl_scan_splits *splits)
{
    const int64_t length = p->request->length, each = p->workers * p->recipe->state_bytes;
    const int64_t least =
        fcl_least_splits(p, p->traits->quirks.most_turns ? ceil_div(length, lanes) : 0);
    /* Up to a fifth of the scratch fills up the last share. */
    int64_t count = min64(max64(wanted, least), fcl_scratch_budget(p) / 5 * 4 / each);
    p->schedule->why_splits = count > 1 ? "there are too few slices to fill the device"
                                        : "the slices are enough, or short";
    if (p->forced.splits) {
        count = p->forced.splits;
        p->schedule->why_splits = "forced";
    }
    splits->rows = ceil_div(ceil_div(length, max64(count, 1)), step) * step;
    splits->count = ceil_div(length, splits->rows);
    const int64_t share = ceil_div(splits->count, merging_team(p, splits->count).lanes),
                  shares = ceil_div(splits->count, share);
    fcl_scan_detail_of(p)->argument.share = (uint32_t)share;
    fcl_scan_detail_of(p)->argument.shares = (uint32_t)shares;
    p->schedule->chosen.splits = (int)splits->count;
    p->schedule->scratch_bytes = splits->count > 1 ? saturating_mul(share * shares, each) : 0;
    return fcl_check_steps(p, ceil_div(min64(splits->rows, length), lanes));
}

static fcl_launch *add_launch(fcl_planner *p, const char *kernel, int64_t items,
                              fcl_scan_groups groups, fcl_scan_splits splits)
{
    const fcl_team team = {items, 1, groups.across};
    const int64_t bytes =
        p->input_bytes + saturating_mul(fcl_result_count(p->request), fcl_result_bytes(p->request));
    fcl_launch *launch = fcl_add_group_launch(p, kernel, &team, groups.batches, 1, splits.count,
                                              min64(bytes, MAX_ELEMENTS));
    launch->grid.rounds = (uint32_t)groups.rounds;
    launch->grid.tiles_per_split = (uint64_t)splits.rows;
    launch->local_bytes = groups.local_bytes;
    return launch;
}

static void add_scan_of_splits(fcl_planner *p, fcl_scan_splits splits)
{
    const fcl_team team = merging_team(p, splits.count);
    const fcl_scan_groups groups = {ceil_div(p->workers, team.across), 1, team.across,
                                    TEAM_BYTES(team.group_size, p->recipe->state_bytes)};
    add_launch(p, "scan_splits", team.group_size, groups, (fcl_scan_splits){1, splits.rows})
        ->grid.splits = (uint64_t)splits.count;
}

void fcl_add_scan_launches(fcl_planner *p, const char *kernel, fcl_scan_groups scanning,
                           fcl_scan_groups summarising, fcl_scan_splits splits)
{
    const int items = fcl_scan_detail_of(p)->program.items;
    if (splits.count > 1) {
        add_launch(p, "summarise", items, summarising, splits);
        add_scan_of_splits(p, splits);
    }
    add_launch(p, kernel, items, scanning, splits);
}
