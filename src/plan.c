/* The planner's entry, and what fold and top-k plans have in common. */
#include "planner.h"

#include <string.h>

const char *fcl_kernel_name(fcl_kernel kernel)
{
    static const char *const names[KERNELS] = {
        "fold",          "merge_splits",   "select_values", "select_entries", "merge_lists",
        "radix_start",   "radix_count",    "radix_choose",  "radix_gather",   "find_cuts",
        "fold_segments", "merge_segments", "records",
    };
    return names[kernel];
}

int fcl_real_bits(const fcl_request *request, const fcl_slot *slot, const fcl_traits *traits)
{
    if (fcl_is_real(request->element))
        return request->element == FOLDCL_F64 ? 64 : 32;
    /* Integers get f64 unless the output is a narrower real: truncating an f32
     * into an integer could miss by one. */
    const bool wide = slot->dtype == FOLDCL_F64 || !fcl_is_real(slot->dtype);
    const fcl_gives gives = fcl_operator_of(slot->op)->gives;
    return wide && traits->fp64 && (gives == GIVES_REAL || gives == GIVES_WIDE) ? 64 : 32;
}

size_t fcl_geometry_size(const fcl_request *request)
{
    return offsetof(geometry_t, source) + (size_t)request->input_count * sizeof(source_t) +
           (size_t)request->parameter_count * sizeof(uint64_t);
}

size_t fcl_segments_size(const fcl_request *request)
{
    return offsetof(segments_t, rank_stride) + (size_t)request->target_count * sizeof(int64_t);
}

int64_t fcl_local_budget(const fcl_traits *traits)
{
    /* Drivers keep a little for themselves. */
    return min64(traits->local_bytes, 64 << 10) - 128;
}

int64_t fcl_scratch_budget(const fcl_planner *p)
{
    const int64_t span = fcl_view_span(&p->request->views[p->problem->lead]);
    const int64_t limit = p->request->scratch_limit ? p->request->scratch_limit : INT64_MAX;
    return min64(min64(span, p->input_bytes) / 100 + (4 << 20), min64(limit, p->traits->max_alloc));
}

/* The bytes that one enqueue may read per compute unit. At 1 GB/s a unit,
 * that ends well before a display's watchdog would stop it. */
#define SLICE_BYTES (INT64_C(256) << 20)

/* The turns of loops that one step can take. Some operators loop over a block's elements. */
static int64_t turns_per_step(const fcl_planner *p)
{
    int64_t each = p->selection_turns + p->request->segmented;
    for (int s = 0; s < p->request->slot_count; s++)
        each += p->request->slots[s].exact || p->request->slots[s].own;
    return 4 + each * p->recipe->unroll * p->recipe->vector;
}

int64_t fcl_least_splits(const fcl_planner *p, int64_t steps)
{
    const int turns = p->traits->most_turns;
    return turns ? ceil_div(steps, max64(turns / 16 / turns_per_step(p), 1)) : steps >> 14;
}

foldcl_status fcl_check_steps(const fcl_planner *p, int64_t steps)
{
    const int turns = p->traits->most_turns;
    if (turns && steps > turns / turns_per_step(p))
        return UNSUPPORTED(
            p->error,
            "a work-item would take %" PRId64
            " steps, but the device cuts loops short after %d turns: force more lanes or splits",
            steps, turns);
    return FOLDCL_OK;
}

int64_t fcl_cpu_jobs(const fcl_planner *p)
{
    /* Waking another core costs about as much as reading this. */
    const int64_t least_bytes = 128 << 10;
    return clamp64(p->input_bytes / least_bytes, 1, (int64_t)p->traits->units * p->aims.occupancy);
}

fcl_launch *fcl_add_launch(fcl_planner *p, fcl_kernel kernel, const fcl_team *team, int64_t workers,
                           int64_t rounds, int64_t splits, int64_t bytes)
{
    fcl_launch *launch = &p->schedule->launches[p->schedule->launch_count++];
    const int64_t span = team->lanes * team->across;
    rounds = min64(rounds, 1 << 30);
    *launch = (fcl_launch){
        .kernel = kernel,
        .group_size = (int)team->group_size,
        .batches = ceil_div(workers, team->group_size / team->lanes * rounds),
        .splits = splits,
        .stage.splits = (uint64_t)splits,
        .stage.rounds = (uint32_t)rounds,
        .stage.lanes_log2 = (uint32_t)floor_log2(team->lanes),
        .stage.across = (uint32_t)team->across,
        .stage.subgroup_width =
            (uint32_t)(p->recipe->strategy == FOLDCL_STRATEGY_SUBGROUP ? span
                                                                       : p->traits->subgroup_width),
    };
    /* The other limits are those of grids, and of a 32-bit size_t. */
    const int64_t slices =
        p->traits->cpu ? 1 : ceil_div(max64(bytes, 1), SLICE_BYTES * p->traits->units);
    launch->slice_splits = min64(ceil_div(splits, slices), 65535);
    launch->slice_batches = min64(ceil_div(launch->batches, ceil_div(slices, splits)),
                                  (INT64_C(1) << 30) / team->group_size);
    return launch;
}

foldcl_status fcl_check_types(const fcl_request *request, const fcl_traits *traits,
                              foldcl_error *error)
{
    if (traits->fp64)
        return FOLDCL_OK;
    const char *lack = "is f64, but the device has no cl_khr_fp64";
    for (int t = 0; t < fcl_tensor_count(request); t++)
        if (request->views[t].dtype == FOLDCL_F64)
            return UNSUPPORTED(error, "%s %s", fcl_label_of(&request->views[t]).text, lack);
    for (int i = 0; i < request->parameter_count; i++)
        if (request->parameter_dtypes[i] == FOLDCL_F64)
            return UNSUPPORTED(error, "the parameter %.64s %s", request->parameter_names[i], lack);
    return request->element == FOLDCL_F64 ? UNSUPPORTED(error, "map_dtype %s", lack) : FOLDCL_OK;
}

/* Adds up PARAMETERS in cl/sink.cl, and what follows them. */
static foldcl_status check_parameters(const fcl_planner *p)
{
    const fcl_request *r = p->request;
    const size_t last = r->segmented              ? fcl_segments_size(r)
                        : r->phase >= PHASE_MERGE ? sizeof(held_t)
                        : r->k                    ? sizeof(lists_t)
                                                  : 0;
    const size_t bytes = 8 * (size_t)(fcl_tensor_count(r) + 4) + fcl_geometry_size(r) +
                         sizeof(stage_t) + (size_t)r->target_count * sizeof(target_t) + last;
    if (bytes > (size_t)(p->traits->parameter_bytes ? p->traits->parameter_bytes : 1024))
        return UNSUPPORTED(p->error,
                           "%d results with these inputs need %zu bytes of kernel parameters, "
                           "which is too many for the device: ask for fewer in one pass",
                           r->target_count, bytes);
    return FOLDCL_OK;
}

foldcl_status fcl_plan_records(fcl_planner *p)
{
    fcl_team team = {p->traits->cpu ? 1 : 64, 1, 1};
    TRY(fcl_settle_team(p, &team, 0));
    fcl_plan_state(p);
    fcl_plan_geometry(p, 1);
    fcl_add_launch(p, KERNEL_RECORDS, &team, p->workers, p->traits->cpu ? 1024 : 1, 1,
                   p->input_bytes);
    return FOLDCL_OK;
}

foldcl_status fcl_plan(const fcl_request *request, const fcl_problem *problem,
                       const fcl_traits *traits, int alignment, fcl_schedule *schedule,
                       foldcl_error *error)
{
    memset(schedule, 0, offsetof(fcl_schedule, launches));
    int64_t bytes_each = 0;
    for (int i = 0; i < request->input_count; i++)
        bytes_each += fcl_dtype_of(request->views[i].dtype)->size;
    fcl_planner p = {
        .request = request,
        .problem = problem,
        .traits = traits,
        .forced = request->choices,
        .schedule = schedule,
        .recipe = &schedule->recipe,
        .error = error,
        .alignment = alignment,
        .element_bytes = fcl_dtype_of(request->views[problem->lead].dtype)->size,
        .input_bytes = request->length * request->outputs * bytes_each,
    };
    TRY(fcl_check_types(request, traits, error));
    TRY(check_parameters(&p));
    if (fcl_result_count(request) == 0)
        return FOLDCL_OK;

    /* The highest index stands for "none". Top-k widens a chunk's as it saves them. */
    const bool in_state = request->phase != PHASE_WHOLE && !request->k;
    p.recipe->index_bits = request->length < INT32_MAX && !in_state ? 32 : 64;
    p.recipe->lead = problem->lead;
    p.recipe->panel = 1;
    TRY(fcl_plan_access(&p));
    TRY(request->phase >= PHASE_MERGE ? fcl_plan_records(&p)
        : request->segmented          ? fcl_plan_segments(&p)
        : request->k                  ? fcl_plan_topk(&p)
                                      : fcl_plan_fold(&p));
    if (schedule->scratch_bytes > traits->max_alloc)
        return UNSUPPORTED(error,
                           "the plan needs %" PRId64 " bytes of scratch, but the device's largest "
                           "allocation is %" PRId64,
                           schedule->scratch_bytes, traits->max_alloc);
    return FOLDCL_OK;
}
