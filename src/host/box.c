#include "host/box.h"

#include "request/normalise.h"

#include <stdlib.h>
#include <string.h>

/* Each piece of a pass adds to the counts of all its slices, so it must have few. */
#define MOST_SLICES_IN_PASSES 4096

/* Shorter stretches are slow to gather, and touch each page of a file many times. */
#define LEAST_STRETCH_BYTES 2048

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
    const int64_t depth = piece.target_count ? max64(fcl_target(&piece, 0)->depth, 1) : 1;
    const int64_t records = times(piece.outputs, piece.family->cut ? depth : piece.per_slice);
    const bool in_chunks = piece.length < l->request->length && !l->feed;
    const int64_t record_bytes = 3 * 8 * (int64_t)fcl_record_words(&piece, piece.slot_count) +
                                 piece.family->least_pass_bytes * (piece.family->cut ? 1 : depth);
    const int64_t states = in_chunks ? times(records, record_bytes) : 0;
    /* The pool may round scratch up to twice its size. */
    const int64_t results = times(fcl_result_count(&piece), depth);
    const int64_t state_bytes =
        piece.family->states_in_scratch ? 8 * fcl_record_words(&piece, piece.slot_count) : 0;
    const int64_t scratch =
        fcl_box_scratch(l->memory) + times(results, piece.family->scratch_per_result + state_bytes);
    return PIECES_IN_FLIGHT * (*input + others) + states + 2 * scratch;
}

static bool fits(const fcl_box_limits *l, const fcl_box *box, int64_t memory)
{
    int64_t input = 0, slices = 1, length = 1;
    for (int axis = 0; axis < l->request->rank; axis++) {
        int64_t *count = fcl_is_reduced(l->request, axis) ? &length : &slices;
        *count = times(*count, box->size[axis]);
    }
    const bool in_passes = l->request->family->passes && length < l->request->length;
    return cost_of(l, box, &input) <= memory && input <= l->piece_bytes &&
           times(slices, length) <= l->piece_elements &&
           (!in_passes || slices <= MOST_SLICES_IN_PASSES);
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

/* Cuts only kept axes, which spares a family its passes. False if that leaves no good pieces. */
static bool keep_slices_whole(const fcl_box_limits *l, const int *axes, fcl_box *box)
{
    const fcl_view *lead = &l->request->views[fcl_lead_input(l->request)];
    bool is_scattered = false, is_inner = false;
    for (const int *axis = axes; axis < axes + l->request->rank; axis++) {
        if (fcl_is_reduced(l->request, *axis)) {
            is_inner |= box->size[*axis] > 1;
            continue;
        }
        shrink(l, box, *axis, l->memory);
        const int64_t stretch = times(box->size[*axis], llabs(lead->strides[*axis]));
        is_scattered |= is_inner && box->size[*axis] < l->request->shape[*axis] && stretch > 0 &&
                        stretch < LEAST_STRETCH_BYTES / fcl_dtype_of(lead->dtype)->size;
    }
    /* The counts of a pass would outweigh short slices. */
    const bool is_short = l->request->length * fcl_dtype_of(lead->dtype)->size < 4096;
    return fits(l, box, l->memory) && (!is_scattered || is_short);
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
    fcl_box whole = *box;
    if (request->family->passes && keep_slices_whole(l, axes, &whole)) {
        *box = whole;
        return FOLDCL_OK;
    }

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
                           "this reduction need about %" PRId64 ", %s",
                           memory, cost + cost / 8,
                           request->bins ? "since they hold all the bins of a slice"
                                         : "and streaming is very slow with less than 1 MiB");
    return FOLDCL_OK;
}
