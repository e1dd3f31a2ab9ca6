#include "host/box.h"

#include "request/normalise.h"

#include <stdlib.h>
#include <string.h>

static int64_t times(int64_t a, int64_t b)
{
    return min64(saturating_mul(a, b), MAX_ELEMENTS);
}

/* A family may stage its auxiliary tensor as i64. */
static int64_t aux_bytes(const fcl_request *request, const fcl_view *view)
{
    int64_t bytes = 8;
    for (int axis = 0; axis < request->rank; axis++)
        bytes = times(bytes, fcl_view_size(request, view, axis));
    return bytes;
}

/* The device memory that a box takes. Also gives the bytes of its input. */
static int64_t cost_of(const fcl_box_limits *l, const fcl_box *box, int64_t *input)
{
    fcl_request piece;
    memcpy(&piece, l->request, fcl_request_size(l->request));
    memcpy(piece.shape, box->size, sizeof piece.shape);
    piece.per_slice = box->size[BOX_SERIES];
    fcl_measure(&piece);
    int64_t others = 0;
    *input = 0;
    for (int t = 0; t < (l->feed ? piece.input_count : fcl_tensor_count(&piece)); t++) {
        const fcl_view *view = &piece.views[t];
        const int64_t bytes = view->role == ROLE_AUX
                                  ? aux_bytes(&piece, view)
                                  : min64(fcl_view_span(view), fcl_view_bytes(&piece, view));
        *(t < piece.input_count ? input : &others) += min64(bytes, MAX_ELEMENTS);
    }
    /* Where slices are cut between their results, a state serves one at a time. */
    const int64_t records = piece.outputs * (piece.family->cut ? 1 : piece.per_slice);
    const bool in_chunks = piece.length < l->request->length && !l->feed;
    const int64_t states =
        in_chunks ? times(records, 3 * 8 * (int64_t)fcl_record_words(&piece, piece.slot_count)) : 0;
    /* The pool may round scratch up to twice its size. */
    const int64_t scratch =
        fcl_box_scratch(l->memory) + times(records, piece.family->scratch_per_result);
    return PIECES_IN_FLIGHT * (*input + others) + states + 2 * scratch;
}

static bool fits(const fcl_box_limits *l, const fcl_box *box, int64_t memory)
{
    int64_t input = 0, elements = 1;
    for (int axis = 0; axis < l->request->rank; axis++)
        elements = times(elements, box->size[axis]);
    return cost_of(l, box, &input) <= memory && input <= l->piece_bytes &&
           elements <= l->piece_elements;
}

/* Cuts one side to the most that fits, or to 1, and then evens out the pieces. */
static void shrink(const fcl_box_limits *l, fcl_box *box, int side, int64_t memory)
{
    const int64_t whole = box->size[side];
    if (whole <= 1 || fits(l, box, memory))
        return;
    int64_t low = 1;
    for (int64_t high = whole - 1; low < high;) {
        box->size[side] = high - (high - low) / 2;
        if (fits(l, box, memory))
            low = box->size[side];
        else
            high = box->size[side] - 1;
    }
    box->size[side] = ceil_div(whole, ceil_div(whole, low));
}

/* Outermost first, so that pieces are long stretches of memory. Broadcast axes
 * come last, since cutting them saves no input. */
static void order_axes(const fcl_request *request, int *axes)
{
    const int64_t *strides = request->views[fcl_lead_input(request)].strides;
    for (int axis = 0; axis < request->rank; axis++) {
        int at = axis;
        for (; at > 0 && llabs(strides[axes[at - 1]]) < llabs(strides[axis]); at--)
            axes[at] = axes[at - 1];
        axes[at] = axis;
    }
}

foldcl_status fcl_choose_box(const fcl_box_limits *l, fcl_box *box, foldcl_error *error)
{
    const fcl_request *request = l->request;
    const int64_t memory = l->memory;
    int axes[FOLDCL_MAX_RANK] = {0};
    order_axes(request, axes);
    memcpy(box->size, request->shape, sizeof request->shape);
    box->size[BOX_SERIES] = request->per_slice;
    if (fits(l, box, memory))
        return FOLDCL_OK;

    /* First leave the input half of the memory, whatever results and states would take. */
    for (int axis = 0; axis < request->rank; axis++)
        box->size[axis] =
            fcl_is_reduced(request, axis) ? min64(box->size[axis], 1) : box->size[axis];
    if (request->family->cut)
        shrink(l, box, BOX_SERIES, memory / 2);
    for (int i = 0; !l->feed && i < request->rank; i++)
        shrink(l, box, axes[i], memory / 2);
    for (int axis = 0; axis < request->rank; axis++)
        box->size[axis] = fcl_is_reduced(request, axis) ? request->shape[axis] : box->size[axis];
    for (int i = 0; i < request->rank; i++)
        if (!l->feed || fcl_is_reduced(request, axes[i]))
            shrink(l, box, axes[i], memory);

    int64_t input = 0;
    const int64_t cost = cost_of(l, box, &input);
    if (cost > memory)
        return UNSUPPORTED(error,
                           "%" PRId64 " bytes of device memory are too few: the smallest pieces of "
                           "this reduction need about %" PRId64
                           ", and streaming is very slow with less than 1 MiB",
                           memory, cost + cost / 8);
    return FOLDCL_OK;
}
