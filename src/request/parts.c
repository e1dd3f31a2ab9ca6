#include "request/parts.h"

#include <string.h>

/* Parts are numbered in the order of their first slots. Gives how many there are. */
static int number_parts(const fcl_request *request, int *part_of)
{
    int count = 0, folds = -1, targets = 0;
    for (int s = 0; s < request->slot_count; s++) {
        const fcl_slot *slot = &request->slots[s];
        if (fcl_orders(slot->op)) {
            part_of[s] = count++;
            continue;
        }
        const int more = (slot->values >= 0) + (slot->indices >= 0);
        if (folds < 0 || (request->most_targets && targets + more > request->most_targets)) {
            folds = count++;
            targets = 0;
        }
        part_of[s] = folds;
        targets += more;
    }
    return count;
}

int fcl_part_count(const fcl_request *request)
{
    int part_of[FOLDCL_MAX_RESULTS];
    return request->family->family_of_slot || request->most_targets ? number_parts(request, part_of)
                                                                    : 1;
}

static void take_target(const fcl_request *whole, int16_t *target, fcl_request *part, int *tensors)
{
    if (*target < 0)
        return;
    tensors[fcl_tensor_count(part)] = fcl_first_target(whole) + *target;
    memcpy(&part->views[fcl_tensor_count(part)], fcl_target(whole, *target), sizeof(fcl_view));
    *target = (int16_t)part->target_count++;
}

void fcl_take_part(const fcl_request *whole, int number, fcl_request *part, int *tensors)
{
    int part_of[FOLDCL_MAX_RESULTS] = {0};
    number_parts(whole, part_of);
    memset(part, 0, sizeof *part);
    memcpy(part, whole, offsetof(fcl_request, slots));
    part->slot_count = part->target_count = part->q_count = 0;
    for (int t = 0; t < fcl_first_target(whole); t++) {
        tensors[t] = t;
        memcpy(&part->views[t], &whole->views[t], sizeof(fcl_view));
    }
    for (int s = 0; s < whole->slot_count; s++) {
        if (part_of[s] != number)
            continue;
        fcl_slot *slot = memcpy(&part->slots[part->slot_count++], &whole->slots[s], sizeof *slot);
        if (whole->family->family_of_slot)
            part->family = whole->family->family_of_slot(whole, s);
        take_target(whole, &slot->values, part, tensors);
        take_target(whole, &slot->indices, part, tensors);
        part->q_count = fcl_operator_of(slot->op)->takes_method ? (int)slot->depth : 0;
        memcpy(part->q, whole->q + slot->first_q, (size_t)part->q_count * sizeof *part->q);
        slot->first_q = 0;
    }
    memcpy(&part->slots[part->slot_count], &whole->slots[whole->slot_count], sizeof(fcl_slot));
    if (fcl_operator_of(part->slots[0].op)->takes_k && !part->aux_count)
        fcl_ranks_as_series(part);
}

void fcl_ranks_as_series(fcl_request *request)
{
    request->per_slice = request->slots[0].depth;
    for (int t = fcl_first_target(request); t < fcl_tensor_count(request); t++) {
        fcl_view *view = &request->views[t];
        view->strides[floor_log2(request->reduced)] = view->strides[request->rank];
        view->strides[request->rank] = view->depth = view->depth_before = 0;
    }
}
