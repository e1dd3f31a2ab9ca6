#include "runtime/parts.h"

#include "request/parts.h"
#include "request/resize.h"

/* Refuses what any part would, before the first has written its results. */
static foldcl_status check_all(const foldcl_plan *plan, const fcl_call *call,
                               const foldcl_submit *submit, foldcl_error *error)
{
    fcl_request resized;
    for (int i = 0; call->shape && i <= plan->part_count; i++) {
        const foldcl_plan *next = i < plan->part_count ? plan->parts[i] : plan;
        TRY(fcl_resize(&next->request, next->row_major, call->shape, &resized, error));
    }
    fcl_placement placement;
    TRY(fcl_check_buffers(plan->context->cl, call->shape ? &resized : &plan->request,
                          call->bindings, submit->scratch, &placement, error));
    if (submit->scratch && placement.scratch_size < plan->scratch_size)
        return INVALID(error, "the scratch buffer has %zu bytes, but %zu are needed",
                       placement.scratch_size, plan->scratch_size);
    return FOLDCL_OK;
}

/* A part's views still name their outputs. */
static void bind_part(const fcl_request *whole, const fcl_call *call, const fcl_request *part,
                      fcl_call *bound)
{
    *bound = *call;
    for (int t = fcl_first_target(part); t < fcl_tensor_count(part); t++) {
        const fcl_slot *slot = &whole->slots[part->views[t].number];
        const int target = part->views[t].role == ROLE_INDICES ? slot->indices : slot->values;
        bound->bindings[t] = call->bindings[fcl_first_target(whole) + target];
    }
}

foldcl_status fcl_enqueue_parts(const foldcl_plan *plan, const fcl_call *call,
                                const foldcl_submit *submit, foldcl_error *error)
{
    foldcl_submit next = submit ? *submit : (foldcl_submit){0};
    TRY(check_all(plan, call, &next, error));
    /* The queue may be out-of-order, and an event that fails must stop all the parts. */
    const bool chains = next.queue || next.wait_count;
    cl_event *const wanted = next.event;
    cl_event before = NULL;
    foldcl_status status = FOLDCL_OK;
    for (int i = 0; status == FOLDCL_OK && i < plan->part_count; i++) {
        fcl_call bound;
        cl_event done = NULL;
        bind_part(&plan->request, call, &plan->parts[i]->request, &bound);
        next.event = i == plan->part_count - 1 ? wanted : chains ? &done : NULL;
        status = fcl_enqueue(plan->parts[i], &bound, &next, error);
        if (before)
            clReleaseEvent(before);
        before = done;
        next.wait_list = &before;
        next.wait_count = before != NULL;
    }
    return status;
}

static foldcl_status find_parts(foldcl_plan *plan, const fcl_call *call, foldcl_error *error)
{
    for (int i = 0; i < plan->part_count; i++) {
        fcl_request part;
        int tensors[MAX_TENSORS];
        fcl_take_part(&plan->request, i, &part, tensors);
        TRY(fcl_find_plan(plan->context, &part, call->bindings, &plan->parts[i], error));
        plan->scratch_size =
            (size_t)max64((int64_t)plan->scratch_size, (int64_t)plan->parts[i]->scratch_size);
    }
    return FOLDCL_OK;
}

foldcl_status fcl_run_parts(foldcl_context *context, const fcl_request *request,
                            const fcl_call *call, const foldcl_submit *submit, foldcl_error *error)
{
    if (fcl_part_count(request) == 1)
        return fcl_run(context, request, call, submit, error);
    foldcl_plan *plan = fcl_new_plan(context, request);
    if (!plan)
        return NO_MEMORY(error);
    plan->part_count = fcl_part_count(request);
    foldcl_status status = find_parts(plan, call, error);
    if (status == FOLDCL_OK)
        status = fcl_enqueue_parts(plan, call, submit, error);
    fcl_release(plan);
    return status;
}
