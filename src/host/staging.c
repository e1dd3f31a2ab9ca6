#include "host/staging.h"

#include "runtime/parts.h"

#include <stdlib.h>
#include <string.h>

/* From this size, a CPU device reads the caller's input where it lies. */
#define IN_PLACE_BYTES (256 << 10)

static cl_command_queue copy_queue(const fcl_stage *stage)
{
    return stage->transfer ? stage->transfer : stage->context->queue;
}

static int place_of(const fcl_request *request, int tensor)
{
    const int target = tensor - fcl_first_target(request);
    return tensor < request->input_count ? tensor : MAX_INPUTS + 1 + target;
}

static char *lowest_byte(const fcl_view *view, char *data)
{
    return data + view->low * fcl_dtype_of(view->dtype)->size;
}

/* OpenCL leaves buffers on overlapping host memory undefined. */
static bool can_stay(const fcl_stage *stage, int tensor)
{
    const fcl_view *views = stage->request.views, *view = &views[tensor];
    const uintptr_t start = (uintptr_t)lowest_byte(view, stage->piece.data[tensor]);
    bool can = !stage->transfer && stage->context->traits.cpu && view->role == ROLE_INPUT &&
               fcl_view_span(view) >= IN_PLACE_BYTES && start % foldcl_dtype_size(view->dtype) == 0;
    for (int t = 0; can && t < tensor; t++) {
        const uintptr_t other = (uintptr_t)lowest_byte(&views[t], stage->piece.data[t]);
        can = other >= start + (uintptr_t)fcl_view_span(view) ||
              start >= other + (uintptr_t)fcl_view_span(&views[t]);
    }
    return can;
}

static foldcl_status find_buffer(fcl_stage *stage, int tensor, void *in_place, foldcl_error *error)
{
    foldcl_context *context = stage->context;
    const fcl_view *view = &stage->request.views[tensor];
    const int place = place_of(&stage->request, tensor);
    const int64_t bytes = fcl_view_span(view);
    fcl_loan *loan = &stage->loans[place];
    if (bytes > context->traits.max_alloc)
        return UNSUPPORTED(
            error, "%s spans %" PRId64 " bytes, but the device's largest allocation is %" PRId64,
            fcl_label_of(view).text, bytes, context->traits.max_alloc);
    if (bytes > stage->sizes[place]) {
        fcl_pool_return(context->pool, loan, NULL);
        stage->sizes[place] = 0;
        TRY(stage->transfer || in_place
                ? fcl_allocate(context->pool, (size_t)bytes, in_place, &loan->buffer, error)
                : fcl_pool_borrow(context->pool, context->queue, (size_t)bytes, false, loan,
                                  error));
        stage->sizes[place] = bytes;
    }
    stage->call.bindings[tensor] = (foldcl_binding){loan->buffer, -view->low};
    return FOLDCL_OK;
}

/* Copies a tensor either way, through a temporary if its layouts differ. */
static foldcl_status copy(const fcl_stage *stage, int tensor, foldcl_error *error)
{
    const fcl_view *given = &stage->piece.request.views[tensor],
                   *staged = &stage->request.views[tensor];
    const size_t bytes = (size_t)fcl_view_span(staged);
    const bool direct = memcmp(given->strides, staged->strides, sizeof given->strides) == 0;
    const bool writes = tensor < fcl_first_target(&stage->request);
    char *data = stage->piece.data[tensor],
         *host = direct ? lowest_byte(given, data) : malloc(bytes);
    if (!host)
        return NO_MEMORY(error);
    if (writes && !direct)
        fcl_copy_view(&stage->piece, given, data, staged, host);
    cl_mem buffer = stage->call.bindings[tensor].buffer;
    const cl_int code = writes ? clEnqueueWriteBuffer(copy_queue(stage), buffer, CL_TRUE, 0, bytes,
                                                      host, 0, NULL, NULL)
                               : clEnqueueReadBuffer(copy_queue(stage), buffer, CL_TRUE, 0, bytes,
                                                     host, 0, NULL, NULL);
    if (code == CL_SUCCESS && !writes && !direct)
        fcl_copy_view(&stage->piece, staged, host, given, data);
    if (!direct)
        free(host);
    return fcl_check_cl(code, writes ? "clEnqueueWriteBuffer" : "clEnqueueReadBuffer", error);
}

foldcl_status fcl_stage_load(fcl_stage *stage, const fcl_hosted *piece, fcl_uses uses,
                             foldcl_error *error)
{
    TRY(fcl_stage_collect(stage, error));
    fcl_request *request = &stage->request;
    memcpy(&stage->piece, piece, offsetof(fcl_hosted, request) + fcl_request_size(&piece->request));
    memcpy(request, &piece->request, fcl_request_size(&piece->request));
    stage->uses = uses;
    stage->call = (fcl_call){.after = NULL};
    memcpy(stage->call.parameters, piece->parameters, sizeof piece->parameters);
    fcl_move_positions(request, piece->start, &stage->call);
    TRY(fcl_keep_texts(stage->context->memo, request, error));
    for (int t = 0; t < fcl_tensor_count(request); t++) {
        fcl_view *view = &request->views[t];
        const bool result = t >= fcl_first_target(request);
        if (!fcl_is_used(request, t, uses))
            continue;
        const bool has_gaps = fcl_view_span(view) > fcl_view_bytes(request, view);
        if (t - fcl_first_target(request) >= fcl_full_targets(request))
            fcl_make_dense(request, view, 1);
        else if (has_gaps && (stage->transfer || result))
            fcl_make_packed(request, view);
        const bool stays = can_stay(stage, t);
        TRY(find_buffer(stage, t, stays ? lowest_byte(view, piece->data[t]) : NULL, error));
        if (!result && !stays)
            TRY(copy(stage, t, error));
    }
    /* A blocking write may return before another queue can see it. */
    return stage->transfer ? fcl_check_cl(clFinish(stage->transfer), "clFinish", error) : FOLDCL_OK;
}

foldcl_status fcl_stage_run(fcl_stage *stage, cl_mem scratch, foldcl_error *error)
{
    const foldcl_submit submit = {.event = &stage->done, .scratch = scratch};
    TRY(fcl_run_parts(stage->context, &stage->request, &stage->call, &submit, error));
    return fcl_check_cl(clFlush(stage->context->queue), "clFlush", error);
}

foldcl_status fcl_stage_collect(fcl_stage *stage, foldcl_error *error)
{
    if (!stage->done)
        return FOLDCL_OK;
    const cl_int code = clWaitForEvents(1, &stage->done);
    clReleaseEvent(stage->done);
    stage->done = NULL;
    TRY(fcl_check_cl(code, "clWaitForEvents", error));
    for (int t = fcl_first_target(&stage->request); t < fcl_tensor_count(&stage->request); t++)
        if (fcl_is_used(&stage->request, t, stage->uses))
            TRY(copy(stage, t, error));
    return FOLDCL_OK;
}

void fcl_stage_close(fcl_stage *stage, bool failed)
{
    if (failed)
        clFinish(stage->context->queue);
    if (stage->done)
        clReleaseEvent(stage->done);
    for (int place = 0; place < MAX_TENSORS; place++)
        fcl_pool_return(stage->context->pool, &stage->loans[place], NULL);
}
