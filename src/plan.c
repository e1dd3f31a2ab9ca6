/* The planner's entry, and what fold and top-k plans have in common. */
#include "planner.h"

#include <string.h>

const char *fcl_kernel_name(fcl_kernel kernel)
{
    static const char *const names[KERNELS] = {
        "fold",        "merge_splits", "select_values", "select_entries", "merge_lists",
        "radix_start", "radix_count",  "radix_choose",  "radix_gather",
    };
    return names[kernel];
}

static foldcl_dtype values_dtype(const fcl_request *request, const fcl_slot *slot)
{
    return slot->values < 0 ? FOLDCL_DTYPE_NONE : request->targets[slot->values].dtype;
}

int fcl_real_bits(const fcl_request *request, const fcl_slot *slot, const fcl_traits *traits)
{
    if (fcl_is_real(request->input.dtype))
        return request->input.dtype == FOLDCL_F64 ? 64 : 32;
    /* Integers get f64 unless the output is a narrower real: truncating an f32
     * into an integer could miss by one. */
    const foldcl_dtype values = values_dtype(request, slot);
    const bool wide = values == FOLDCL_F64 || !fcl_is_real(values);
    const fcl_gives gives = fcl_operator_of(slot->op)->gives;
    return wide && traits->fp64 && (gives == GIVES_REAL || gives == GIVES_WIDE) ? 64 : 32;
}

const fcl_body *fcl_slot_body(const fcl_request *request, const fcl_slot *slot, int index_bits)
{
    return fcl_body_for(slot->op, request->input.dtype, values_dtype(request, slot),
                        slot->indices >= 0, index_bits);
}

int64_t fcl_local_budget(const fcl_traits *traits)
{
    /* Drivers keep a little for themselves. */
    return min64(traits->local_bytes, 64 << 10) - 128;
}

int64_t fcl_scratch_budget(const fcl_planner *p)
{
    const int64_t span = (p->request->input.high - p->request->input.low + 1) * p->element_bytes;
    return min64(min64(span, p->input_bytes) / 100 + (4 << 20), p->traits->max_alloc);
}

/* The bytes that one enqueue may read per compute unit. At 1 GB/s a unit,
 * that ends well before a display's watchdog would stop it. */
#define SLICE_BYTES (INT64_C(256) << 20)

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
        .stage.across_log2 = (uint32_t)floor_log2(team->across),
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

static foldcl_status check_types(const fcl_planner *p)
{
    if (p->traits->fp64)
        return FOLDCL_OK;
    for (int t = -1; t < p->request->target_count; t++) {
        const fcl_view *view = t < 0 ? &p->request->input : &p->request->targets[t];
        if (view->dtype == FOLDCL_F64)
            return UNSUPPORTED(p->error, "%s is f64, but the device has no cl_khr_fp64",
                               fcl_label_of(view).text);
    }
    return FOLDCL_OK;
}

foldcl_status fcl_plan(const fcl_request *request, const fcl_problem *problem,
                       const fcl_traits *traits, int alignment, fcl_schedule *schedule,
                       foldcl_error *error)
{
    memset(schedule, 0, offsetof(fcl_schedule, launches));
    const int element_bytes = fcl_dtype_of(request->input.dtype)->size;
    fcl_planner p = {
        .request = request,
        .problem = problem,
        .traits = traits,
        .forced = request->choices,
        .schedule = schedule,
        .recipe = &schedule->recipe,
        .error = error,
        .alignment = alignment,
        .element_bytes = element_bytes,
        .input_bytes = request->length * request->outputs * element_bytes,
    };
    TRY(check_types(&p));
    if (request->outputs == 0)
        return FOLDCL_OK;

    /* The highest index stands for "none". */
    p.recipe->index_bits = request->length < INT32_MAX ? 32 : 64;
    p.recipe->panel = 1;
    TRY(fcl_plan_access(&p));
    TRY(request->k ? fcl_plan_topk(&p) : fcl_plan_fold(&p));
    if (schedule->scratch_bytes > traits->max_alloc)
        return UNSUPPORTED(error,
                           "the plan needs %" PRId64 " bytes of scratch, but the device's largest "
                           "allocation is %" PRId64,
                           schedule->scratch_bytes, traits->max_alloc);
    return FOLDCL_OK;
}
