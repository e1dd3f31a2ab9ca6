#include "request/repeats.h"

static bool ignores_repeats(const fcl_request *request, const fcl_slot *slot)
{
    const fcl_repeats repeats = slot->own ? REPEATS_COUNT : fcl_operator_of(slot->op)->repeats;
    /* A record's elements are yet to be weighed against those of other chunks. */
    const bool is_final = !request->to_records && slot->correction == 0;
    return (repeats == REPEATS_NEVER_COUNT && !slot->last_index) ||
           (repeats == REPEATS_CANCEL && is_final);
}

void fcl_drop_repeats(fcl_request *request)
{
    bool may = request->family->result == RESULT_ONE && !request->family->applies &&
               request->length > 0 && request->outputs > 0 && !fcl_forces_any(request);
    for (int s = 0; s < request->slot_count; s++)
        may = may && ignores_repeats(request, &request->slots[s]);
    for (int axis = 0; may && axis < request->rank; axis++) {
        bool repeats = fcl_is_reduced(request, axis) && request->shape[axis] > 1;
        for (int i = 0; i < request->input_count; i++)
            repeats = repeats && request->views[i].strides[axis] == 0;
        if (!repeats)
            continue;
        request->whole[axis] = fcl_whole_size(request, axis);
        request->length /= request->shape[axis];
        request->shape[axis] = 1;
    }
}

int64_t fcl_whole_size(const fcl_request *request, int axis)
{
    return request->whole[axis] ? request->whole[axis] : request->shape[axis];
}

int64_t fcl_whole_length(const fcl_request *request)
{
    int64_t length = 1;
    for (int axis = 0; axis < request->rank; axis++)
        length *= fcl_is_reduced(request, axis) ? fcl_whole_size(request, axis) : 1;
    return length;
}
