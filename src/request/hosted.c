#include "request/hosted.h"

#include "request/overlap.h"

#include <stdlib.h>
#include <string.h>

/* Linux maps this much of a file around a page that is touched. */
#define BYTES_PER_FAULT (64 << 10)

/* For a stream that has no bound; and the least that is worth releasing. */
#define USUAL_BOUND (256 << 20)
#define LEAST_TOUCHED (1 << 20)

static int64_t stride_bytes(const fcl_view *view, int axis)
{
    return view->strides[axis] * fcl_dtype_of(view->dtype)->size;
}

static foldcl_status read_stream(const foldcl_stream *stream, foldcl_more_stream *more,
                                 foldcl_error *error)
{
    *more = (foldcl_more_stream){NULL};
    TRY(READ_RESERVED(stream, more, "the stream", error));
    if (stream->context_count < 0 || stream->context_count >= MAX_STREAM_DEVICES)
        return INVALID(error, "the stream's context_count is %d; the range is 0 to %d",
                       stream->context_count, MAX_STREAM_DEVICES - 1);
    for (int i = 0; i < stream->context_count; i++)
        if (!stream->contexts || !stream->contexts[i])
            return INVALID(error, "the stream's contexts[%d] is NULL", i);
    return FOLDCL_OK;
}

foldcl_status fcl_find_data(fcl_hosted *hosted, const foldcl_reduction *reduction, fcl_uses uses,
                            foldcl_error *error)
{
    const fcl_request *request = &hosted->request;
    fcl_place places[MAX_TENSORS] = {{0}};
    static const foldcl_stream defaults;
    hosted->stream = reduction->stream && uses & USES_INPUTS ? reduction->stream : &defaults;
    TRY(read_stream(hosted->stream, &hosted->more, error));
    fcl_read_parameters(reduction, hosted->parameters);
    memset(hosted->start, 0, sizeof hosted->start);
    for (int t = 0; t < fcl_tensor_count(request); t++) {
        const fcl_view *view = &request->views[t];
        hosted->data[t] = NULL;
        /* A space of its own keeps an unused tensor clear of the others. */
        places[t].space = view;
        if (!fcl_is_used(request, t, uses))
            continue;
        const foldcl_tensor *tensor = fcl_tensor_of(reduction, view);
        if (!tensor->data)
            return INVALID(error, "%s has no data%s", fcl_label_of(view).text,
                           tensor->buffer ? ": a buffer needs foldcl_reduce" : "");
        if (tensor->offset < -MAX_ELEMENTS || tensor->offset > MAX_ELEMENTS)
            return INVALID(error, "%s has offset %" PRId64 ", over 2^56 from its data",
                           fcl_label_of(view).text, tensor->offset);
        hosted->data[t] = (char *)tensor->data + tensor->offset * fcl_dtype_of(view->dtype)->size;
        places[t] = (fcl_place){NULL, (uintptr_t)hosted->data[t]};
    }
    TRY(fcl_check_apart(request, places, error));
    return request->aux_count ? request->views[request->input_count].aux->check(hosted, error)
                              : FOLDCL_OK;
}

void fcl_count_touched(const foldcl_stream *stream, int64_t bytes, int64_t *touched)
{
    const uint64_t bound = stream->max_memory ? stream->max_memory : USUAL_BOUND;
    if (!stream->release_pages || (uint64_t)(*touched += bytes) < bound / 4 ||
        *touched < LEAST_TOUCHED)
        return;
    *touched = 0;
    stream->release_pages(stream->progress_user);
}

static void move(fcl_hosted *hosted, int tensor, int axis, int64_t steps)
{
    if (hosted->data[tensor])
        hosted->data[tensor] += steps * stride_bytes(&hosted->request.views[tensor], axis);
}

/* Whether a tensor has a place for each element of the input. */
static bool follows_input(const fcl_request *request, int tensor)
{
    const int target = tensor - fcl_first_target(request);
    return tensor < request->input_count || (target >= 0 && target < fcl_full_targets(request));
}

void fcl_narrow(fcl_hosted *hosted, int axis, int64_t start, int64_t size)
{
    fcl_request *request = &hosted->request;
    request->shape[axis] = size;
    hosted->start[axis] += start;
    for (int t = 0; t < fcl_tensor_count(request); t++)
        if (follows_input(request, t) || !fcl_is_reduced(request, axis))
            move(hosted, t, axis, start);
    fcl_measure(request);
}

void fcl_narrow_series(fcl_hosted *hosted, int64_t first, int64_t count)
{
    fcl_request *request = &hosted->request;
    request->per_slice = count;
    for (int t = 0; t < fcl_tensor_count(request); t++)
        if (!follows_input(request, t))
            move(hosted, t, floor_log2(request->reduced), first);
    fcl_measure(request);
}

void fcl_drop_tensors(fcl_hosted *hosted, int first, int count)
{
    fcl_request *request = &hosted->request;
    const size_t after = (size_t)(fcl_tensor_count(request) - first - count);
    const int target = first - fcl_first_target(request);
    memmove(&request->views[first], &request->views[first + count], after * sizeof(fcl_view));
    memmove(&hosted->data[first], &hosted->data[first + count], after * sizeof(char *));
    *(target < 0 ? &request->aux_count : &request->target_count) -= count;
    for (int i = 0; target >= 0 && i < 2 * request->slot_count; i++) {
        int16_t *number = i % 2 ? &request->slots[i / 2].indices : &request->slots[i / 2].values;
        if (*number >= target)
            *number = (int16_t)(*number < target + count ? -1 : *number - count);
    }
}

/* The axes on which a tensor moves, the smallest stride first. Returns how many. */
static int order_axes(const fcl_request *request, const fcl_view *view, int *axes)
{
    int count = 0;
    for (int axis = 0; axis < fcl_view_rank(request, view); axis++) {
        if (!view->strides[axis])
            continue;
        int at = count++;
        for (; at > 0 && llabs(view->strides[axes[at - 1]]) >= llabs(view->strides[axis]); at--)
            axes[at] = axes[at - 1];
        axes[at] = axis;
    }
    return count;
}

void fcl_make_packed(const fcl_request *request, fcl_view *view)
{
    int axes[FOLDCL_MAX_RANK + 1];
    const int count = order_axes(request, view, axes);
    int64_t step = 1;
    for (int i = 0; i < count; i++) {
        view->strides[axes[i]] = step;
        step *= fcl_view_size(request, view, axes[i]);
    }
    view->low = 0;
    view->high = step - 1;
}

void fcl_copy_view(const fcl_hosted *hosted, const fcl_view *from_view, const char *from,
                   const fcl_view *to_view, char *to)
{
    const fcl_request *request = &hosted->request;
    int64_t touched = 0;
    int axes[FOLDCL_MAX_RANK + 1], outer = 0;
    const int count = order_axes(request, from_view, axes);
    /* Inner axes that are dense in both make one run. */
    int64_t run = fcl_dtype_of(from_view->dtype)->size, position[FOLDCL_MAX_RANK + 1] = {0};
    for (; outer < count && stride_bytes(from_view, axes[outer]) == run &&
           stride_bytes(to_view, axes[outer]) == run;
         outer++)
        run *= fcl_view_size(request, from_view, axes[outer]);
    for (bool more = true; more;) {
        memcpy(to, from, (size_t)run);
        const char *const last_from = from, *const last_to = to;
        more = false;
        for (int i = outer; !more && i < count; i++) {
            more = position[i] + 1 < fcl_view_size(request, from_view, axes[i]);
            const int64_t steps = more ? 1 : -position[i];
            position[i] += steps;
            from += steps * stride_bytes(from_view, axes[i]);
            to += steps * stride_bytes(to_view, axes[i]);
        }
        const int64_t moved = max64(llabs(from - last_from), llabs(to - last_to));
        fcl_count_touched(hosted->stream, min64(moved, run + BYTES_PER_FAULT), &touched);
    }
}
