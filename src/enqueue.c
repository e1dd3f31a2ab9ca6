#include "enqueue.h"

#include "pool.h"

#include <stdlib.h>
#include <string.h>

/* The order of PARAMETERS in cl/sink.cl. */
enum {
    ARG_INPUT,
    ARG_SCRATCH,
    ARG_TICKETS,
    ARG_TABLE,
    ARG_ROOM,
    ARG_GEOMETRY,
    ARG_STAGE,
    ARG_TARGETS,
    ARG_DATA
};

/* One call's commands. On an out-of-order queue each waits for the one before. */
typedef struct {
    const fcl_request *request;
    const fcl_variant *variant;
    const foldcl_binding *bindings;
    cl_mem scratch, tickets;
    cl_command_queue queue;
    bool out_of_order, wants_event;
    const cl_event *wait_list; /* of the next command */
    cl_uint wait_count;
    cl_event last; /* owned */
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
static void follow(chain_t *chain, cl_event event)
{
    if (chain->last)
        clReleaseEvent(chain->last);
    chain->last = event;
    chain->wait_count = chain->out_of_order;
    chain->wait_list = chain->out_of_order ? &chain->last : NULL;
}

static cl_int set_arguments(const chain_t *chain, cl_kernel kernel, const fcl_launch *launch)
{
    const fcl_schedule *schedule = &chain->variant->schedule;
    const int count = chain->request->target_count;
    const foldcl_binding *input = &chain->bindings[count];
    const bool empty = chain->request->input.empty;
    geometry_t geometry = schedule->geometry;
    const int64_t offset = empty ? 0 : input->offset;
    geometry.base = (geometry.first + offset) / 16 * 16;
    geometry.first += offset - geometry.base;
    geometry.last += offset - geometry.base;
    target_t targets[FOLDCL_MAX_RESULTS];
    for (int t = 0; t < count; t++) {
        targets[t] = schedule->targets[t];
        targets[t].offset += chain->bindings[t].offset;
    }

    cl_mem none = NULL;
    const struct {
        size_t size;
        const void *value;
    } fixed[] = {
        [ARG_INPUT] = {sizeof(cl_mem), empty ? &none : &input->buffer},
        [ARG_SCRATCH] = {sizeof(cl_mem), &chain->scratch},
        [ARG_TICKETS] = {sizeof(cl_mem), &chain->tickets},
        [ARG_TABLE] = {sizeof(cl_mem), &chain->variant->table},
        [ARG_ROOM] = {(size_t)max64(launch->local_bytes, 16), NULL},
        [ARG_GEOMETRY] = {sizeof geometry, &geometry},
        [ARG_STAGE] = {sizeof launch->stage, &launch->stage},
        [ARG_TARGETS] = {(size_t)count * sizeof *targets, targets},
    };
    cl_int code = CL_SUCCESS;
    for (cl_uint i = 0; code == CL_SUCCESS && i < COUNT_OF(fixed); i++)
        code = clSetKernelArg(kernel, i, fixed[i].size, fixed[i].value);
    for (int t = 0; code == CL_SUCCESS && t < count; t++)
        code = clSetKernelArg(kernel, (cl_uint)(ARG_DATA + t), sizeof(cl_mem),
                              &chain->bindings[t].buffer);
    if (code == CL_SUCCESS && chain->request->k)
        code = clSetKernelArg(kernel, (cl_uint)(ARG_DATA + count), sizeof launch->lists,
                              &launch->lists);
    return code;
}

static foldcl_status enqueue_launch(chain_t *chain, const fcl_launch *launch, bool is_last,
                                    foldcl_error *error)
{
    cl_kernel kernel = chain->variant->program->kernels[launch->kernel];
    TRY(fcl_check_cl(set_arguments(chain, kernel, launch), "clSetKernelArg", error));
    for (int64_t split = 0; split < launch->splits; split += launch->slice_splits) {
        for (int64_t batch = 0; batch < launch->batches; batch += launch->slice_batches) {
            if (split || batch) {
                stage_t stage = launch->stage;
                stage.first_batch = (uint64_t)batch;
                stage.first_split = (uint64_t)split;
                TRY(fcl_check_cl(clSetKernelArg(kernel, ARG_STAGE, sizeof stage, &stage),
                                 "clSetKernelArg", error));
            }
            const int64_t batches = min64(launch->batches - batch, launch->slice_batches);
            const int64_t splits = min64(launch->splits - split, launch->slice_splits);
            const size_t group[2] = {(size_t)launch->group_size, 1};
            const size_t grid[2] = {(size_t)batches * group[0], (size_t)splits};
            const bool tracked = chain->out_of_order || (is_last && chain->wants_event);
            cl_event event = NULL;
            TRY(fcl_check_cl(clEnqueueNDRangeKernel(chain->queue, kernel, 2, NULL, grid, group,
                                                    chain->wait_count, chain->wait_list,
                                                    tracked ? &event : NULL),
                             "clEnqueueNDRangeKernel", error));
            follow(chain, event);
        }
    }
    return FOLDCL_OK;
}

/* Adds `extra` to what the next command waits for. */
static foldcl_status enqueue_marker(chain_t *chain, cl_event extra, foldcl_error *error)
{
    cl_event *list = malloc((chain->wait_count + (size_t)1) * sizeof(cl_event));
    if (!list)
        return NO_MEMORY(error);
    for (cl_uint i = 0; i < chain->wait_count; i++)
        list[i] = chain->wait_list[i];
    list[chain->wait_count] = extra;
    const cl_uint count = chain->wait_count + 1;
    cl_event event = NULL;
    const cl_int code = clEnqueueMarkerWithWaitList(chain->queue, count, list, &event);
    free(list);
    TRY(fcl_check_cl(code, "clEnqueueMarkerWithWaitList", error));
    follow(chain, event);
    return FOLDCL_OK;
}

/* Stands in for the work of an empty reduction. */
static foldcl_status enqueue_nothing(cl_context cl, chain_t *chain, foldcl_error *error)
{
    if (!chain->wants_event && !chain->wait_count)
        return FOLDCL_OK;
    if (chain->wait_count || !chain->out_of_order)
        return fcl_check_cl(clEnqueueMarkerWithWaitList(chain->queue, chain->wait_count,
                                                        chain->wait_list, &chain->last),
                            "clEnqueueMarkerWithWaitList", error);
    /* With no wait list, a marker would wait for all the queue's unrelated work. */
    cl_int code = CL_SUCCESS;
    chain->last = clCreateUserEvent(cl, &code);
    TRY(fcl_check_cl(code, "clCreateUserEvent", error));
    return fcl_check_cl(clSetUserEventStatus(chain->last, CL_COMPLETE), "clSetUserEventStatus",
                        error);
}

static foldcl_status enqueue_all(chain_t *chain, cl_event scratch_free, foldcl_error *error)
{
    const fcl_schedule *schedule = &chain->variant->schedule;
    if (scratch_free)
        TRY(enqueue_marker(chain, scratch_free, error));
    const int count = chain->tickets ? 1 : schedule->launch_count;
    foldcl_status status = FOLDCL_OK;
    fcl_lock(chain->variant->program->mutex);
    for (int i = 0; status == FOLDCL_OK && i < count; i++)
        status = enqueue_launch(chain, &schedule->launches[i], i == count - 1, error);
    fcl_unlock(chain->variant->program->mutex);
    return status;
}

foldcl_status fcl_enqueue(foldcl_plan *plan, const foldcl_binding *bindings,
                          const foldcl_submit *submit, foldcl_error *error)
{
    static const foldcl_submit defaults;
    submit = submit ? submit : &defaults;
    foldcl_context *context = plan->context;
    const fcl_request *request = &plan->request;
    chain_t chain = {.request = request, .bindings = bindings, .scratch = submit->scratch};
    bool aligned = true;
    size_t given = 0;
    TRY(check_submit(context, submit, &chain, error));
    TRY(fcl_check_buffers(context, request, bindings, submit->scratch, &aligned, &given, error));
    TRY(fcl_plan_variant(plan, bindings[request->target_count].offset, aligned, &chain.variant,
                         error));

    const size_t needed = (size_t)chain.variant->schedule.scratch_bytes;
    if (submit->scratch && given < needed)
        return INVALID(error, "the scratch buffer has %zu bytes, but %zu are needed", given,
                       needed);
    fcl_loan loan = {0};
    if (needed && !submit->scratch) {
        TRY(fcl_pool_borrow(context, chain.queue, needed, &loan, error));
        chain.scratch = loan.buffer;
        chain.tickets =
            chain.variant->schedule.merges_at_once ? fcl_pool_tickets(context, &loan) : NULL;
    }
    const foldcl_status status = chain.variant->schedule.launch_count
                                     ? enqueue_all(&chain, loan.after, error)
                                     : enqueue_nothing(context->cl, &chain, error);
    if (status != FOLDCL_OK && chain.tickets)
        fcl_pool_drop_tickets(&loan);
    fcl_pool_return(context, &loan, chain.out_of_order ? chain.last : NULL);
    if (status == FOLDCL_OK && submit->event)
        *submit->event = chain.last;
    else if (chain.last)
        clReleaseEvent(chain.last);
    return status;
}

foldcl_status foldcl_plan_enqueue(foldcl_plan *plan, const foldcl_bindings *bindings,
                                  const foldcl_submit *submit, foldcl_error *error)
{
    if (!plan || !bindings || !bindings->outputs)
        return INVALID(error, "%s is NULL",
                       !plan       ? "the plan"
                       : !bindings ? "bindings"
                                   : "bindings->outputs");
    TRY(CHECK_RESERVED(bindings, "bindings", error));
    const fcl_request *request = &plan->request;
    foldcl_binding flat[MAX_TENSORS];
    for (int t = 0; t < request->target_count; t++) {
        const foldcl_output_binding *output = &bindings->outputs[request->targets[t].output];
        flat[t] = request->targets[t].is_indices ? output->indices : output->values;
    }
    flat[request->target_count] = bindings->input;
    return fcl_enqueue(plan, flat, submit, error);
}

foldcl_status foldcl_reduce(foldcl_context *context, const foldcl_reduction *reduction,
                            const foldcl_submit *submit, foldcl_error *error)
{
    if (!context)
        return INVALID(error, "the context is NULL");
    fcl_request request;
    TRY(fcl_validate(reduction, &request, error));
    foldcl_binding flat[MAX_TENSORS];
    for (int t = 0; t <= request.target_count; t++) {
        const foldcl_tensor *tensor = t < request.target_count
                                          ? fcl_target_tensor(reduction, &request.targets[t])
                                          : &reduction->input;
        if (tensor->data && !tensor->buffer)
            return INVALID(error, "%s has data but no buffer: host memory needs foldcl_reduce_host",
                           fcl_label_of(fcl_view_of(&request, t)).text);
        flat[t] = (foldcl_binding){tensor->buffer, tensor->offset};
    }
    foldcl_plan *plan = NULL;
    TRY(fcl_plan_for(context, &request, reduction->input.offset, &plan, error));
    const foldcl_status status = fcl_enqueue(plan, flat, submit, error);
    foldcl_plan_destroy(plan);
    return status;
}
