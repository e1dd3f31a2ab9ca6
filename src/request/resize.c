#include "request/resize.h"

#include "request/normalise.h"

#include <string.h>

uint64_t fcl_row_major_tensors(const foldcl_reduction *reduction, const fcl_request *request)
{
    uint64_t bits = 0;
    for (int t = 0; t < fcl_tensor_count(request); t++) {
        const fcl_view *view = &request->views[t];
        if (view->role != ROLE_POSITION && !fcl_tensor_of(reduction, view)->strides)
            bits |= UINT64_C(1) << t;
    }
    return bits;
}

void fcl_generalise(fcl_request *longest)
{
    longest->lead = fcl_lead_input(longest);
    longest->general = true;
    for (int axis = 0; axis < longest->rank; axis++)
        longest->long_axes |= (uint32_t)(longest->shape[axis] > 1) << axis;
}

/* An axis with no stride is one that the tensor is broadcast along, or has dropped. */
static void close_up(const fcl_request *request, fcl_view *view)
{
    int64_t step = 1;
    for (int place = fcl_view_rank(request, view) - 1; place >= 0; place--) {
        const int axis = fcl_axis_at(request, view, place);
        if (!view->strides[axis])
            continue;
        view->strides[axis] = step;
        step *= max64(fcl_view_size(request, view, axis), 1);
    }
}

/* Operators that select need as many elements as they have results. */
static foldcl_status check_length(const fcl_request *request, foldcl_error *error)
{
    if (fcl_selects_from_empty(request) || request->length >= request->per_slice ||
        request->outputs == 0)
        return FOLDCL_OK;
    for (int s = 0; s < request->slot_count; s++)
        if (fcl_operator_of(request->slots[s].op)->selects)
            return INVALID(
                error, "bindings->shape gives a slice %" PRId64 " elements, but %s needs %" PRId64,
                request->length, foldcl_op_name(request->slots[s].op), request->per_slice);
    return FOLDCL_OK;
}

foldcl_status fcl_resize(const fcl_request *longest, uint64_t row_major, const int64_t *shape,
                         fcl_request *request, foldcl_error *error)
{
    memcpy(request, longest, fcl_request_size(longest));
    for (int axis = 0; axis < longest->rank; axis++) {
        if (shape[axis] < 0 || shape[axis] > longest->shape[axis])
            return INVALID(error,
                           "bindings->shape has size %" PRId64
                           " on axis %d, but the plan takes 0 to %" PRId64,
                           shape[axis], axis, longest->shape[axis]);
        request->shape[axis] = shape[axis];
    }
    for (int t = 0; t < fcl_tensor_count(request); t++)
        if (row_major >> t & 1U)
            close_up(request, &request->views[t]);
    fcl_measure(request);
    return check_length(request, error);
}
