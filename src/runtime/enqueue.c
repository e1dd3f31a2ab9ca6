#include "runtime/enqueue.h"

#include "runtime/recent.h"

#include <stdlib.h>
#include <string.h>

/* The place of `grid` among the PARAMETERS of cl/core/parameters.cl, after the inputs. */
#define ARG_GRID 5

/* One call's commands. On an out-of-order queue each waits for the one before. */
typedef struct {
    const fcl_request *request;
    const fcl_variant *variant;
    const fcl_call *call;
    fcl_placement placement;
    cl_mem scratch, tickets;
    bool has_ptx;
    cl_command_queue queue;
    bool out_of_order, wants_event;
    const cl_event *wait_list; /* of the next command */
    cl_uint wait_count;
    cl_event last;  /* owned */
    fcl_held *held; /* or NULL */
} chain_t;

static foldcl_status check_submit(const foldcl_context *context, const foldcl_submit *submit,
                                  chain_t *chain, foldcl_error *error)
{
    TRY(CHECK_RESERVED(submit, "submit", error));
    if (submit->wait_count && !submit->wait_list)
        return INVALID(error, "wait_count is %u but wait_list is NULL", submit->wait_count);
    chain->wait_count = submit->wait_count;
    chain->wait_list = submit->wait_count ? submit->wait_list : NULL;
    chain->wants_event = submit->event != NULL;
    chain->queue = submit->queue ? submit->queue : context->queue;
    if (chain->queue == context->queue)
        return FOLDCL_OK;

    cl_context owner = NULL;
    cl_device_id device = NULL;
    cl_command_queue_properties properties = 0;
    cl_command_queue queue = chain->queue;
    cl_int code = clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &owner, NULL);
    if (code == CL_SUCCESS)
        code = clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    if (code == CL_SUCCESS)
        code =
            clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    TRY(fcl_check_cl(code, "clGetCommandQueueInfo", error));
    if (owner != context->cl || device != context->device)
        return INVALID(error, "the queue belongs to another %s",
                       owner != context->cl ? "context" : "device");
    chain->out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    return FOLDCL_OK;
}

/* Makes a command that was just enqueued the one to follow. */
static foldcl_status follow(chain_t *chain, cl_event event, foldcl_error *error)
{
    if (chain->last)
        clReleaseEvent(chain->last);
    chain->last = event;
    chain->wait_count = chain->out_of_order;
    chain->wait_list = chain->out_of_order ? &chain->last : NULL;
    return chain->held ? fcl_hold(chain->held, event, error) : FOLDCL_OK;
}

static geometry_t place_inputs(const chain_t *chain)
{
    const fcl_request *request = chain->request;
    geometry_t geometry = chain->variant->schedule.geometry;
    for (int i = 0; i < request->input_count; i++) {
        source_t *s = &geometry.source[i];
        const int64_t offset = request->views[i].empty ? 0 : chain->call->bindings[i].offset;
        s->base = (s->first + offset) / 16 * 16;
        s->first += offset - s->base;
        s->last += offset - s->base;
        s->origin += offset - s->base;
    }
    /* In the kernel's struct, parameters follow the last source that is in use. */
    char *after = (char *)&geometry + offsetof(geometry_t, source) +
                  (size_t)fcl_places(request) * sizeof(source_t);
    memcpy(after, chain->call->parameters,
           (size_t)request->parameter_count * sizeof(foldcl_scalar));
    return geometry;
}

/* Sets a kernel's arguments in turn, and remembers the first failure. */
typedef struct {
    cl_kernel kernel;
    cl_mem stand_in; /* for a buffer that the call does without, and never touches */
    cl_uint next;
    cl_int code;
} setter_t;

static void set(setter_t *s, const void *value, size_t size)
{
    if (s->code == CL_SUCCESS)
        s->code = clSetKernelArg(s->kernel, s->next++, size, value);
}

static void set_buffer(setter_t *s, cl_mem buffer)
{
    set(s, buffer ? &buffer : &s->stand_in, sizeof(cl_mem));
}

static cl_int set_arguments(const chain_t *chain, cl_kernel kernel, int number)
{
    const fcl_request *request = chain->request;
    const fcl_schedule *schedule = &chain->variant->schedule;
    const foldcl_binding *bindings = chain->call->bindings,
                         *results = bindings + fcl_first_target(request);
    const fcl_launch *launch = &schedule->launches[number];
    const fcl_family *family = request->family;
    geometry_t geometry = place_inputs(chain);
    _Alignas(int64_t) unsigned char argument[MAX_ARGUMENT_BYTES];
    if (family->bind)
        family->bind(&(fcl_binder){request, schedule, chain->call, number, &geometry, argument});
    geometry.loose_targets = chain->placement.loose_targets;
    target_t targets[FOLDCL_MAX_RESULTS];
    for (int t = 0; t < request->target_count; t++) {
        targets[t] = schedule->targets[t];
        targets[t].offset += results[t].offset;
    }

    /* clvk refuses NULL. Kernels with PTX need it, to tell them that they have no tickets. */
    setter_t s = {kernel, chain->has_ptx ? NULL : results[0].buffer};
    for (int i = 0; i < request->input_count; i++)
        set_buffer(&s, request->views[i].empty ? NULL : bindings[i].buffer);
    set_buffer(&s, chain->scratch);
    set_buffer(&s, chain->tickets);
    set_buffer(&s, chain->variant->table);
    /* clvk wants whole elements of the parameter's type. */
    set(&s, NULL, (size_t)ceil_div(max64(launch->local_bytes, 1), 16) * 16);
    set(&s, &geometry, fcl_geometry_size(request));
    set(&s, &launch->grid, sizeof launch->grid);
    set(&s, targets, (size_t)request->target_count * sizeof *targets);
    for (int t = 0; t < request->target_count; t++)
        set_buffer(&s, results[t].buffer);
    if (schedule->recipe.stage.items)
        set(&s, &schedule->stage, fcl_stage_size(request));
    if (request->aux_count)
        set_buffer(&s, bindings[request->input_count].buffer);
    if (family->argument_size)
        set(&s, argument, family->argument_size(request));
    return s.code;
}

static foldcl_status enqueue_launch(chain_t *chain, int number, bool is_last, foldcl_error *error)
{
    const fcl_launch *launch = &chain->variant->schedule.launches[number];
    cl_kernel kernel = chain->variant->kernels.of[number];
    TRY(fcl_check_cl(set_arguments(chain, kernel, number), "clSetKernelArg", error));
    for (int64_t split = 0; split < launch->splits; split += launch->most_splits) {
        for (int64_t batch = 0; batch < launch->batches; batch += launch->most_batches) {
            if (split || batch) {
                grid_t grid = launch->grid;
                grid.first_batch = (uint64_t)batch;
                grid.first_split = (uint64_t)split;
                TRY(fcl_check_cl(clSetKernelArg(kernel,
                                                (cl_uint)chain->request->input_count + ARG_GRID,
                                                sizeof grid, &grid),
                                 "clSetKernelArg", error));
            }
            const int64_t batches = min64(launch->batches - batch, launch->most_batches);
            const int64_t splits = min64(launch->splits - split, launch->most_splits);
            const size_t group[2] = {(size_t)launch->group_size, 1};
            const size_t items[2] = {(size_t)batches * group[0], (size_t)splits};
            const bool tracked =
                chain->out_of_order || chain->held || (is_last && chain->wants_event);
            cl_event event = NULL;
            TRY(fcl_check_cl(clEnqueueNDRangeKernel(chain->queue, kernel, 2, NULL, items, group,
                                                    chain->wait_count, chain->wait_list,
                                                    tracked ? &event : NULL),
                             "clEnqueueNDRangeKernel", error));
            TRY(follow(chain, event, error));
        }
    }
    return FOLDCL_OK;
}

/* Adds the events that are not NULL to what the first command waits for. Gives
 * the longer list, to be freed, if there is one. */
static foldcl_status wait_also(chain_t *chain, const cl_event extra[2], cl_event **list,
                               foldcl_error *error)
{
    if (!extra[0] && !extra[1])
        return FOLDCL_OK;
    if (!(*list = malloc((chain->wait_count + (size_t)2) * sizeof(cl_event))))
        return NO_MEMORY(error);
    for (cl_uint i = 0; i < chain->wait_count; i++)
        (*list)[i] = chain->wait_list[i];
    for (int i = 0; i < 2; i++)
        if (extra[i])
            (*list)[chain->wait_count++] = extra[i];
    chain->wait_list = *list;
    return FOLDCL_OK;
}

/* Gives the call an event that has already ended, with no command behind it. */
static foldcl_status end_at_once(cl_context cl, chain_t *chain, cl_int progress,
                                 foldcl_error *error)
{
    cl_int code = CL_SUCCESS;
    chain->last = clCreateUserEvent(cl, &code);
    TRY(fcl_check_cl(code, "clCreateUserEvent", error));
    return fcl_check_cl(clSetUserEventStatus(chain->last, progress), "clSetUserEventStatus", error);
}

/* Stands in for the work of an empty reduction. */
static foldcl_status enqueue_nothing(cl_context cl, chain_t *chain, foldcl_error *error)
{
    if (!chain->wants_event && !chain->wait_count)
        return FOLDCL_OK;
    /* With no wait list, a marker would wait for all the queue's unrelated work. */
    if (!chain->wait_count && chain->out_of_order)
        return end_at_once(cl, chain, CL_COMPLETE, error);
    cl_event marker = NULL;
    TRY(fcl_check_cl(
        clEnqueueMarkerWithWaitList(chain->queue, chain->wait_count, chain->wait_list, &marker),
        "clEnqueueMarkerWithWaitList", error));
    return follow(chain, marker, error);
}

static bool waits_for_failure(const chain_t *chain)
{
    for (cl_uint i = 0; i < chain->wait_count; i++)
        if (fcl_progress(chain->wait_list[i]) < 0)
            return true;
    return false;
}

static foldcl_status enqueue_all(cl_context cl, chain_t *chain, foldcl_error *error)
{
    const fcl_schedule *schedule = &chain->variant->schedule;
    /* Some drivers would never end a command that is enqueued behind a failure. */
    if (waits_for_failure(chain))
        return end_at_once(cl, chain, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, error);
    if (schedule->launch_count == 0)
        return enqueue_nothing(cl, chain, error);
    const int count = chain->tickets ? 1 : schedule->launch_count;
    foldcl_status status = FOLDCL_OK;
    fcl_lock(chain->variant->kernels.mutex);
    for (int i = 0; status == FOLDCL_OK && i < count; i++)
        status = enqueue_launch(chain, i, i == count - 1, error);
    fcl_unlock(chain->variant->kernels.mutex);
    return status;
}

foldcl_status fcl_enqueue(foldcl_plan *plan, const fcl_call *call, const foldcl_submit *submit,
                          foldcl_error *error)
{
    static const foldcl_submit defaults;
    submit = submit ? submit : &defaults;
    foldcl_context *context = plan->context;
    const fcl_request *request = &plan->request;
    chain_t chain = {
        .request = request, .call = call, .scratch = submit->scratch, .held = context->held};
    chain.has_ptx = plan->traits.nvidia;
    TRY(check_submit(context, submit, &chain, error));
    TRY(fcl_check_buffers(context->cl, request, call->bindings, submit->scratch, &chain.placement,
                          error));
    TRY(fcl_plan_variant(plan, call->bindings, &chain.placement, &chain.variant, error));

    const size_t needed = (size_t)chain.variant->schedule.scratch_bytes;
    const size_t given = chain.placement.scratch_size;
    if (submit->scratch && given < needed)
        return INVALID(error, "the scratch buffer has %zu bytes, but %zu are needed", given,
                       needed);
    fcl_loan loan = {0};
    if (needed && !submit->scratch) {
        const bool gated = submit->wait_count || call->after;
        TRY(fcl_pool_borrow(context->pool, chain.queue, needed, gated, &loan, error));
        chain.scratch = loan.buffer;
        chain.tickets =
            chain.variant->schedule.takes_tickets ? fcl_pool_tickets(context->pool, &loan) : NULL;
    }
    cl_event *list = NULL;
    foldcl_status status = wait_also(&chain, (cl_event[]){loan.after, call->after}, &list, error);
    if (status == FOLDCL_OK)
        status = enqueue_all(context->cl, &chain, error);
    free(list);
    if (status != FOLDCL_OK && chain.tickets)
        fcl_pool_drop_tickets(&loan);
    fcl_pool_return(context->pool, &loan, chain.out_of_order ? chain.last : NULL);
    if (status == FOLDCL_OK && submit->event)
        *submit->event = chain.last;
    else if (chain.last)
        clReleaseEvent(chain.last);
    return status;
}

foldcl_status fcl_bind(const foldcl_reduction *reduction, const fcl_request *request, int first,
                       int end, fcl_call *call, foldcl_error *error)
{
    *call = (fcl_call){.after = NULL};
    fcl_read_parameters(reduction, call->parameters);
    for (int t = first; t < end; t++) {
        const foldcl_tensor *tensor = fcl_tensor_of(reduction, &request->views[t]);
        if (tensor->data && !tensor->buffer)
            return INVALID(error, "%s has data but no buffer: host memory needs foldcl_reduce_host",
                           fcl_label_of(&request->views[t]).text);
        call->bindings[t] = (foldcl_binding){tensor->buffer, tensor->offset};
    }
    return FOLDCL_OK;
}

foldcl_status fcl_run(foldcl_context *context, const fcl_request *request, const fcl_call *call,
                      const foldcl_submit *submit, foldcl_error *error)
{
    foldcl_plan *plan = fcl_recent_find(context->recent, request);
    if (plan) {
        fcl_log(&context->log, FOLDCL_LOG_DEBUG, "plan: memory cache hit");
    } else {
        TRY(fcl_prepare(context, request, call->bindings, &plan, error));
        fcl_recent_add(context->recent, plan);
    }
    const foldcl_status status = fcl_enqueue(plan, call, submit, error);
    fcl_release(plan);
    return status;
}
