/* foldcl_reduce_host: stages tensors through device buffers. */
#include "enqueue.h"
#include "pool.h"

#include <stdlib.h>
#include <string.h>

/* From this size, a CPU device reads the caller's input where it lies. */
#define IN_PLACE_BYTES (256 << 10)

typedef struct {
    foldcl_context *context;
    fcl_request given;       /* as the caller lays it out */
    fcl_request dense;       /* with row-major results */
    char *data[MAX_TENSORS]; /* each tensor's element at its offset */
    foldcl_binding bindings[MAX_TENSORS];
    fcl_loan loans[MAX_TENSORS];
} staging_t;

static int64_t bytes_of(const fcl_view *view)
{
    return (view->high - view->low + 1) * fcl_dtype_of(view->dtype)->size;
}

static foldcl_status find_data(staging_t *s, const foldcl_reduction *reduction, foldcl_error *error)
{
    const fcl_request *request = &s->given;
    fcl_place places[MAX_TENSORS] = {{0}};
    for (int t = 0; t <= request->target_count; t++) {
        const fcl_view *view = fcl_view_of(request, t);
        const foldcl_tensor *tensor =
            t < request->target_count ? fcl_target_tensor(reduction, view) : &reduction->input;
        if (view->empty)
            continue;
        if (!tensor->data)
            return INVALID(error, "%s has no data%s", fcl_label_of(view).text,
                           tensor->buffer ? ": a buffer needs foldcl_reduce" : "");
        if (tensor->offset < -MAX_ELEMENTS || tensor->offset > MAX_ELEMENTS)
            return INVALID(error, "%s has offset %" PRId64 ", over 2^56 from its data",
                           fcl_label_of(view).text, tensor->offset);
        s->data[t] = (char *)tensor->data + tensor->offset * fcl_dtype_of(view->dtype)->size;
        places[t].origin = (uintptr_t)s->data[t];
    }
    return fcl_check_apart(request, places, error);
}

static foldcl_status make_dense(staging_t *s, foldcl_error *error)
{
    memcpy(&s->dense, &s->given, fcl_request_size(&s->given));
    for (int t = 0; t <= s->dense.target_count; t++) {
        if (t < s->dense.target_count) {
            fcl_view *view = &s->dense.targets[t];
            int64_t count = 1;
            for (int axis = s->dense.rank - 1; axis >= 0; axis--) {
                const int64_t size = fcl_result_size(&s->dense, axis);
                view->strides[axis] = size > 1 ? count : 0;
                count *= max64(size, 1);
            }
            view->low = 0;
            view->high = count - 1;
        }
        const fcl_view *view = fcl_view_of(&s->dense, t);
        if (!view->empty && bytes_of(view) > s->context->traits.max_alloc)
            return UNSUPPORTED(error,
                               "%s spans %" PRId64 " bytes, but the device's largest allocation "
                               "is %" PRId64,
                               fcl_label_of(view).text, bytes_of(view),
                               s->context->traits.max_alloc);
    }
    return FOLDCL_OK;
}

static foldcl_status stage(staging_t *s, int t, foldcl_error *error)
{
    foldcl_context *context = s->context;
    const fcl_view *view = fcl_view_of(&s->dense, t);
    if (view->empty)
        return FOLDCL_OK;
    const bool is_input = t == s->dense.target_count;
    const size_t bytes = (size_t)bytes_of(view), size = foldcl_dtype_size(view->dtype);
    char *lowest = s->data[t] + view->low * (int64_t)size;
    cl_int code = CL_SUCCESS;
    if (is_input && context->traits.cpu && bytes >= IN_PLACE_BYTES &&
        (uintptr_t)lowest % size == 0) {
        s->loans[t].buffer = clCreateBuffer(context->cl, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR,
                                            bytes, lowest, &code);
        TRY(fcl_check_cl(code, "clCreateBuffer", error));
    } else {
        TRY(fcl_pool_borrow(context, context->queue, bytes, &s->loans[t], error));
        if (is_input)
            code = clEnqueueWriteBuffer(context->queue, s->loans[t].buffer, CL_TRUE, 0, bytes,
                                        lowest, 0, NULL, NULL);
    }
    s->bindings[t] = (foldcl_binding){s->loans[t].buffer, -view->low};
    return fcl_check_cl(code, "clEnqueueWriteBuffer", error);
}

/* Copies row-major elements to a strided view, and leaves its gaps alone. */
static void scatter(const fcl_request *request, const fcl_view *view, const char *from, char *to,
                    int64_t count)
{
    const int size = fcl_dtype_of(view->dtype)->size;
    int64_t position[FOLDCL_MAX_RANK] = {0}, offset = 0;
    for (int64_t i = 0; i < count; i++) {
        memcpy(to + offset * size, from + i * size, (size_t)size);
        for (int axis = request->rank - 1; axis >= 0; axis--) {
            offset += view->strides[axis];
            if (++position[axis] < fcl_result_size(request, axis))
                break;
            offset -= position[axis] * view->strides[axis];
            position[axis] = 0;
        }
    }
}

static foldcl_status fetch(const staging_t *s, int t, foldcl_error *error)
{
    const fcl_view *given = &s->given.targets[t], *dense = &s->dense.targets[t];
    if (given->empty)
        return FOLDCL_OK;
    const size_t bytes = (size_t)bytes_of(dense);
    const bool direct = memcmp(given->strides, dense->strides, sizeof given->strides) == 0;
    char *copy = direct ? NULL : malloc(bytes);
    if (!direct && !copy)
        return NO_MEMORY(error);
    const cl_int code = clEnqueueReadBuffer(s->context->queue, s->bindings[t].buffer, CL_TRUE, 0,
                                            bytes, direct ? s->data[t] : copy, 0, NULL, NULL);
    if (code == CL_SUCCESS && !direct)
        scatter(&s->given, given, copy, s->data[t], dense->high + 1);
    free(copy);
    return fcl_check_cl(code, "clEnqueueReadBuffer", error);
}

static foldcl_status run(staging_t *s, foldcl_plan *plan, foldcl_error *error)
{
    const int count = s->dense.target_count;
    for (int t = count; t >= 0; t--)
        TRY(stage(s, t, error));
    TRY(fcl_enqueue(plan, s->bindings, NULL, error));
    for (int t = 0; t < count; t++)
        TRY(fetch(s, t, error));
    return FOLDCL_OK;
}

foldcl_status foldcl_reduce_host(foldcl_context *context, const foldcl_reduction *reduction,
                                 foldcl_error *error)
{
    if (!context)
        return INVALID(error, "the context is NULL");
    staging_t s = {.context = context};
    foldcl_plan *plan = NULL;
    TRY(fcl_validate(reduction, &s.given, error));
    TRY(find_data(&s, reduction, error));
    TRY(make_dense(&s, error));
    TRY(fcl_plan_for(context, &s.dense, -s.dense.input.low, &plan, error));

    const foldcl_status status = run(&s, plan, error);
    /* The device may still be reading the caller's memory. */
    if (status != FOLDCL_OK)
        clFinish(context->queue);
    for (int t = 0; t <= s.dense.target_count; t++)
        fcl_pool_return(context, &s.loans[t], NULL);
    foldcl_plan_destroy(plan);
    return status;
}
