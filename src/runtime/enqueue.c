#include "runtime/enqueue.h"

#include "request/resize.h"
#include "runtime/arguments.h"
#include "runtime/recent.h"
#include "runtime/varying.h"

#include <stdlib.h>
#include <string.h>

/* The most that clEnqueueFillBuffer takes as a pattern. */
#define PATTERN_BYTES 128

/* One call's commands. On an out-of-order queue each waits for the one before. */
typedef struct {
    fcl_arguments arguments;
    const fcl_variant *variant;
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

static foldcl_status enqueue_launch(chain_t *chain, int number, bool is_last, foldcl_error *error)
{
    const fcl_launch *launch = &chain->variant->schedule.launches[number];
    cl_kernel kernel = chain->variant->kernels.of[number];
    TRY(fcl_check_cl(fcl_set_arguments(&chain->arguments, kernel, number), "clSetKernelArg",
                     error));
    for (int64_t split = 0; split < launch->splits; split += launch->most_splits) {
        for (int64_t batch = 0; batch < launch->batches; batch += launch->most_batches) {
            if (split || batch) {
                grid_t grid = launch->grid;
                grid.first_batch = (uint64_t)batch;
                grid.first_split = (uint64_t)split;
                TRY(fcl_check_cl(fcl_set_grid(&chain->arguments, kernel, &grid), "clSetKernelArg",
                                 error));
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
static foldcl_status wait_also(chain_t *chain, const cl_event extra[3], cl_event **list,
                               foldcl_error *error)
{
    if (!extra[0] && !extra[1] && !extra[2])
        return FOLDCL_OK;
    if (!(*list = malloc((chain->wait_count + (size_t)3) * sizeof(cl_event))))
        return NO_MEMORY(error);
    for (cl_uint i = 0; i < chain->wait_count; i++)
        (*list)[i] = chain->wait_list[i];
    for (int i = 0; i < 3; i++)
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

/* Unlike the source of a write, a pattern need not outlast the call. */
static foldcl_status enqueue_table(chain_t *chain, foldcl_error *error)
{
    const fcl_schedule *schedule = &chain->variant->schedule;
    const size_t bytes = (size_t)schedule->table_words * sizeof *schedule->table;
    for (size_t at = 0; !chain->variant->table && at < bytes; at += PATTERN_BYTES) {
        cl_event event = NULL;
        TRY(fcl_check_cl(clEnqueueFillBuffer(chain->queue, chain->arguments.table,
                                             (const char *)schedule->table + at, PATTERN_BYTES, at,
                                             PATTERN_BYTES, chain->wait_count, chain->wait_list,
                                             chain->out_of_order || chain->held ? &event : NULL),
                         "clEnqueueFillBuffer", error));
        TRY(follow(chain, event, error));
    }
    return FOLDCL_OK;
}
_Static_assert(TABLE_BYTES % PATTERN_BYTES == 0, "the last pattern lies within the table");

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
    TRY(enqueue_table(chain, error));
    const int count = chain->arguments.tickets ? 1 : schedule->launch_count;
    foldcl_status status = FOLDCL_OK;
    fcl_lock(chain->variant->kernels.mutex);
    int64_t *turn = &chain->arguments.turn;
    for (int i = 0; status == FOLDCL_OK && i < count;) {
        const bool goes_back = i + 1 == schedule->loop.end && *turn + 1 < schedule->loop.turns;
        status = enqueue_launch(chain, i, i == count - 1 && !goes_back, error);
        *turn += goes_back;
        i = goes_back ? schedule->loop.first : i + 1;
    }
    fcl_unlock(chain->variant->kernels.mutex);
    return status;
}

/* What a call borrows from the pool. */
typedef struct {
    fcl_loan scratch, table;
} loans_t;

/* A plan whose shape varies always takes the most, so that one buffer serves. */
static foldcl_status borrow(const foldcl_plan *plan, bool gated, chain_t *chain, loans_t *loans,
                            foldcl_error *error)
{
    fcl_pool *pool = plan->context->pool;
    fcl_arguments *a = &chain->arguments;
    if (a->schedule->scratch_bytes && !a->scratch) {
        const int64_t size =
            max64(a->schedule->scratch_bytes, plan->general ? (int64_t)plan->scratch_size : 0);
        TRY(fcl_pool_borrow(pool, chain->queue, (size_t)size, gated, &loans->scratch, error));
        a->scratch = loans->scratch.buffer;
        a->tickets = a->schedule->takes_tickets ? fcl_pool_tickets(pool, &loans->scratch) : NULL;
    }
    if (a->schedule->table_words && !a->table) {
        TRY(fcl_pool_borrow(pool, chain->queue, TABLE_BYTES, gated, &loans->table, error));
        a->table = loans->table.buffer;
    }
    return FOLDCL_OK;
}

/* The chain has its variant and its queue. */
static foldcl_status run_chain(const foldcl_plan *plan, chain_t *chain, const foldcl_submit *submit,
                               foldcl_error *error)
{
    foldcl_context *context = plan->context;
    fcl_arguments *a = &chain->arguments;
    a->schedule = &chain->variant->schedule;
    a->table = chain->variant->table;
    a->constants = plan->constants;
    a->has_ptx = plan->traits.nvidia;
    chain->held = context->held;
    loans_t loans = {{0}};
    cl_event *list = NULL;
    foldcl_status status = borrow(plan, submit->wait_count || a->call->after, chain, &loans, error);
    if (status == FOLDCL_OK)
        status =
            wait_also(chain, (cl_event[]){loans.scratch.after, loans.table.after, a->call->after},
                      &list, error);
    if (status == FOLDCL_OK)
        status = enqueue_all(context->cl, chain, error);
    free(list);
    if (status != FOLDCL_OK && a->tickets)
        fcl_pool_drop_tickets(&loans.scratch);
    fcl_pool_return(context->pool, &loans.scratch, chain->out_of_order ? chain->last : NULL);
    fcl_pool_return(context->pool, &loans.table, chain->out_of_order ? chain->last : NULL);
    if (status == FOLDCL_OK && submit->event)
        *submit->event = chain->last;
    else if (chain->last)
        clReleaseEvent(chain->last);
    return status;
}

static foldcl_status enqueue_request(foldcl_plan *plan, const fcl_request *request,
                                     const fcl_call *call, const foldcl_submit *submit,
                                     fcl_sized **sized, foldcl_error *error)
{
    chain_t chain = {{request, .call = call, .scratch = submit->scratch}};
    fcl_placement placement;
    TRY(check_submit(plan->context, submit, &chain, error));
    TRY(fcl_check_buffers(plan->context->cl, request, call->bindings, submit->scratch, &placement,
                          error));
    if (plan->general) {
        TRY(fcl_take_sized(plan, request, call->bindings, &placement, sized, error));
        chain.variant = &(*sized)->variant;
    } else {
        TRY(fcl_plan_variant(plan, call->bindings, &placement, &chain.variant, error));
    }
    chain.arguments.loose_targets = placement.loose_targets;
    const size_t needed = (size_t)chain.variant->schedule.scratch_bytes;
    if (submit->scratch && placement.scratch_size < needed)
        return INVALID(error, "the scratch buffer has %zu bytes, but %zu are needed",
                       placement.scratch_size, needed);
    return run_chain(plan, &chain, submit, error);
}

foldcl_status fcl_enqueue(foldcl_plan *plan, const fcl_call *call, const foldcl_submit *submit,
                          foldcl_error *error)
{
    static const foldcl_submit defaults;
    fcl_request resized;
    if (call->shape)
        TRY(fcl_resize(&plan->request, plan->row_major, call->shape, &resized, error));
    fcl_sized *sized = NULL;
    const foldcl_status status = enqueue_request(plan, call->shape ? &resized : &plan->request,
                                                 call, submit ? submit : &defaults, &sized, error);
    fcl_return_sized(plan, sized);
    return status;
}

foldcl_status fcl_enqueue_variant(const foldcl_plan *plan, const fcl_variant *variant,
                                  const fcl_call *call, const foldcl_submit *submit,
                                  foldcl_error *error)
{
    chain_t chain = {{&plan->request, .call = call, .scratch = submit->scratch}, variant};
    TRY(check_submit(plan->context, submit, &chain, error));
    return run_chain(plan, &chain, submit, error);
}

foldcl_status fcl_bind(const foldcl_reduction *reduction, const fcl_request *request, int first,
                       int end, fcl_call *call, foldcl_error *error)
{
    *call = (fcl_call){.after = NULL};
    fcl_read_parameters(reduction, call->parameters);
    for (int t = first; t < end; t++) {
        if (request->views[t].role == ROLE_POSITION)
            continue;
        const foldcl_tensor *tensor = fcl_tensor_of(reduction, &request->views[t]);
        if (tensor->data && !tensor->buffer)
            return INVALID(error, "%s has data but no buffer: host memory needs foldcl_reduce_host",
                           fcl_label_of(&request->views[t]).text);
        call->bindings[t] = (foldcl_binding){tensor->buffer, tensor->offset};
    }
    return FOLDCL_OK;
}

foldcl_status fcl_find_plan(foldcl_context *context, const fcl_request *request,
                            const foldcl_binding *inputs, foldcl_plan **plan, foldcl_error *error)
{
    if ((*plan = fcl_recent_find(context->recent, request))) {
        fcl_log(&context->log, FOLDCL_LOG_DEBUG, "plan: memory cache hit");
        return FOLDCL_OK;
    }
    TRY(fcl_prepare(context, request, inputs, plan, error));
    fcl_recent_add(context->recent, *plan);
    return FOLDCL_OK;
}

foldcl_status fcl_run(foldcl_context *context, const fcl_request *request, const fcl_call *call,
                      const foldcl_submit *submit, foldcl_error *error)
{
    foldcl_plan *plan = NULL;
    TRY(fcl_find_plan(context, request, call->bindings, &plan, error));
    const foldcl_status status = fcl_enqueue(plan, call, submit, error);
    fcl_release(plan);
    return status;
}
