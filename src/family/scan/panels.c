#include "family/scan/panels.h"

#include "family/scan/common.h"
#include "plan/launch.h"

#include <stdlib.h>

/* A heavy operator gains from vectors even if they are gathered, and stored one by one. */
static int gathered_vector(const fcl_planner *p)
{
    const int vector = fcl_scan_policy_of(p->traits)->panels.gathered_vector;
    const bool has_enough = p->problem->kept[0].size >= vector &&
                            p->request->outputs >= (int64_t)p->traits->compute_units * vector;
    return has_enough && !fcl_scan_is_light(p) ? vector : 1;
}

/* The width that gets through a row of columns soonest. */
static int choose_vector(const fcl_planner *p)
{
    const fcl_scan_policy *policy = fcl_scan_policy_of(p->traits);
    const fcl_axis *kept = &p->problem->kept[0];
    if (fcl_scan_stands_once(p))
        return 1;
    if (kept->stride != 1 || fcl_scan_columns(p) == 1)
        return gathered_vector(p);
    const int64_t widest = min64(p->policy->load_bytes / max64(p->element_bytes, 4),
                                 fcl_has_complex_input(p->request) ? 8 : 16);
    /* Beside a heavy operator, a store is little. */
    const int64_t weight = fcl_scan_is_light(p) ? 1 : 8;
    int64_t best = 1, least = weight * kept->size;
    for (int64_t vector = 2; vector <= widest; vector *= 2) {
        const int64_t cost = weight * policy->panels.vector_cost * ceil_div(kept->size, vector) +
                             (kept->size % vector ? policy->panels.ragged_cost : 0);
        best = cost <= least ? vector : best;
        least = min64(cost, least);
    }
    return (int)best;
}

/* The workers that read so many bytes of a row. */
static int64_t workers_in(const fcl_planner *p, int64_t bytes)
{
    return ceil_div(bytes, (int64_t)p->recipe->vector * p->element_bytes);
}

/* The stride that all tensors have along the axis, if it is small enough to be compiled in. */
static int common_step(const fcl_planner *p)
{
    const int64_t step = fcl_run_of(p)->stride;
    bool is_common = !p->request->general && p->recipe->vector == 1 &&
                     llabs(step) <= fcl_scan_policy_of(p->traits)->panels.most_step;
    for (int i = 0; i < fcl_places(p->request); i++)
        is_common = is_common && fcl_stride_in(p, fcl_run_of(p), i) == step;
    return is_common ? (int)step : 0;
}

/* The rows that a panel's worker takes at a time. The nearest cache holds them for the others. */
static int64_t turn_of(const fcl_planner *p, int depth)
{
    const int64_t row_bytes = fcl_scan_columns(p) * p->element_bytes;
    return max64(fcl_scan_policy_of(p->traits)->panels.turn_bytes / row_bytes / depth, 1) * depth;
}

static fcl_scan_program choose_program(const fcl_planner *p)
{
    const fcl_scan_policy *policy = fcl_scan_policy_of(p->traits);
    const fcl_request *request = p->request;
    const int64_t columns = fcl_scan_columns(p);
    const bool is_wide =
        columns * p->element_bytes * policy->panels.row_depth > policy->panels.turn_bytes;
    const int usual = is_wide ? policy->panels.column_depth : policy->panels.row_depth;
    const bool is_short =
        request->length <= (fcl_scan_is_light(p) ? usual : policy->panels.heavy_short) &&
        !fcl_forces_any(request) && !request->from_state;
    const int depth = is_short                  ? (int)request->length
                      : request->choices.unroll ? request->choices.unroll
                                                : usual;
    const bool takes_turns =
        columns > 1 && request->length > turn_of(p, depth) && p->forced.group_size <= 1;
    const int64_t workers =
        clamp64(policy->panels.most_bytes / p->recipe->state_bytes, 1, policy->panels.most_workers);
    return (fcl_scan_program){SCAN_PANELS,
                              .items = p->forced.group_size ? p->forced.group_size : 1,
                              .depth = depth,
                              .workers = takes_turns ? (int)floor_pow2(workers) : 1,
                              .step = common_step(p),
                              .rolled = !fcl_scan_is_light(p) || request->aux_count,
                              .is_short = is_short};
}

/* Whether all of a result's vectors lie alike in lines of memory. Bypassing the cache for only some
 * is very slow. */
static bool has_whole_lines(const fcl_planner *p)
{
    const fcl_problem *problem = p->problem;
    bool has = true;
    for (int t = 0; t < fcl_full_targets(p->request); t++)
        for (int a = 0; a < problem->kept_rank; a++)
            has = has && (a ? &problem->kept[a] : fcl_run_of(p))->out[t] % p->recipe->vector == 0;
    return has;
}

/* Whether it pays to collect results in lines: see lines.cl. Its buffer has `depth` rows. */
static bool suits_collecting(const fcl_planner *p, const fcl_scan_program *program)
{
    const fcl_scan_policy *policy = fcl_scan_policy_of(p->traits);
    const fcl_request *request = p->request;
    const fcl_axis *kept = &p->problem->kept[0];
    const int64_t turn = program->workers > 1 ? turn_of(p, program->depth) : request->length;
    bool suits = !fcl_forces_any(request) && turn <= program->depth;
    for (int t = 0; t < fcl_full_targets(request); t++) {
        const foldcl_dtype dtype = fcl_target(request, t)->dtype;
        const int64_t bytes = fcl_dtype_of(dtype)->size;
        suits = suits && kept->out[t] == 1 && !fcl_is_complex(dtype) &&
                p->recipe->vector * bytes >= policy->panels.collected_vector_bytes &&
                kept->size * bytes >= policy->panels.collected_row_bytes;
    }
    return suits;
}

static void plan_turns(fcl_planner *p, fcl_scan_program *program)
{
    scan_t *argument = &fcl_scan_detail_of(p)->argument;
    const bool is_aligned = has_whole_lines(p);
    program->collects_lines = argument->bypasses && !is_aligned && suits_collecting(p, program);
    argument->bypasses &= is_aligned || program->collects_lines;
    argument->turn = (uint16_t)turn_of(p, program->depth);
    argument->foreseen = (uint16_t)workers_in(p, fcl_scan_policy_of(p->traits)->panels.bytes_ahead);
}

/* How many parts the workers make, if none has less of a row than so many bytes. */
static int64_t parts_of(const fcl_planner *p, int64_t bytes)
{
    const bool has_rows = fcl_scan_columns(p) > 1;
    return p->workers / (has_rows ? min64(workers_in(p, bytes), p->workers_across) : 1);
}

/* Parts are narrower than is good only to give each core as many as the others. */
static int64_t choose_parts(const fcl_planner *p)
{
    const fcl_scan_policy *policy = fcl_scan_policy_of(p->traits);
    const int64_t units = p->traits->compute_units;
    return min64(ceil_div(parts_of(p, policy->panels.good_part_bytes), units) * units,
                 parts_of(p, policy->panels.least_part_bytes));
}

foldcl_status fcl_plan_scan_panels(fcl_planner *p)
{
    fcl_scan_program *program = &fcl_scan_detail_of(p)->program;
    TRY(fcl_plan_scan_access(p, p->forced.vector ? p->forced.vector : choose_vector(p)));
    if (!p->model)
        *program = choose_program(p);
    fcl_lay_out_scan(p);
    plan_turns(p, program);

    const int64_t jobs = fcl_scan_jobs(p), parts = choose_parts(p);
    fcl_scan_splits splits;
    TRY(fcl_settle_scan_splits(p, fcl_scan_splits_for(p, parts), program->depth, 1, &splits));

    /* A job has whole lines of columns, or an even share of one. */
    const int64_t share = ceil_div(p->workers, min64(ceil_div(jobs, splits.count), parts)),
                  line = fcl_scan_columns(p) > 1 ? p->workers_across : 1;
    const int64_t rounds = min64(share >= line ? share / line * line : share, 1 << 30);
    const fcl_scan_groups groups = {ceil_div(p->workers, rounds * program->items), rounds, 1};
    fcl_add_scan_launches(p, "scan_panels", groups, groups, splits);
    return FOLDCL_OK;
}
