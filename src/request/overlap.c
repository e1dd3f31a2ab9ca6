#include "request/overlap.h"

#include <stdlib.h>
#include <string.h>

/* Elements are surely distinct if each axis steps over all that the axes with
 * smaller strides span. `extra`, unless 0, is the stride of one more axis of 2. */
static bool may_overlap(const fcl_request *request, const fcl_view *view, int64_t extra)
{
    int64_t strides[FOLDCL_MAX_RANK + 2] = {extra}, sizes[FOLDCL_MAX_RANK + 2] = {2};
    int count = extra != 0;
    for (int axis = 0; axis < fcl_view_rank(request, view); axis++) {
        sizes[count] = fcl_view_size(request, view, axis);
        strides[count] = llabs(view->strides[axis]);
        count += sizes[count] > 1;
    }
    for (int a = 0; a < count; a++) {
        int64_t span = 0;
        for (int b = 0; b < count; b++)
            if (b != a && strides[b] <= strides[a])
                span += strides[b] * (sizes[b] - 1);
        if (strides[a] <= span)
            return true;
    }
    return false;
}

bool fcl_overlaps_itself(const fcl_request *request, const fcl_view *result)
{
    return may_overlap(request, result, 0);
}

/* Whether two results in the same memory, whose offsets lie `bytes` apart, may
 * share an element. Interleaved results of one layout are told apart. */
static bool results_collide(const fcl_request *request, const fcl_view *a, const fcl_view *b,
                            int64_t bytes)
{
    const int size = fcl_dtype_of(a->dtype)->size;
    if (a->role == ROLE_APPLIED || size != fcl_dtype_of(b->dtype)->size || bytes == 0 ||
        bytes % size != 0 || memcmp(a->strides, b->strides, sizeof a->strides) != 0)
        return true;
    return may_overlap(request, a->depth < b->depth ? b : a, llabs(bytes / size));
}

/* Whether each element of a full-size result is the same memory as that of an input. */
static bool is_in_place(const fcl_view *result, const fcl_view *input, int64_t bytes)
{
    return bytes == 0 && foldcl_dtype_size(result->dtype) == foldcl_dtype_size(input->dtype) &&
           memcmp(result->strides, input->strides, sizeof input->strides) == 0;
}

static uint64_t first_byte(const fcl_view *view, fcl_place place)
{
    return place.origin + (uint64_t)(view->low * fcl_dtype_of(view->dtype)->size);
}

static uint64_t end_byte(const fcl_view *view, fcl_place place)
{
    return place.origin + (uint64_t)((view->high + 1) * fcl_dtype_of(view->dtype)->size);
}

bool fcl_meets(const fcl_view *view, fcl_place place, const void *space, uint64_t first,
               uint64_t end)
{
    return fcl_has_memory(view) && place.space == space && first_byte(view, place) < end &&
           first < end_byte(view, place);
}

foldcl_status fcl_check_apart(const fcl_request *request, const fcl_place *places,
                              foldcl_error *error)
{
    const int first = fcl_first_target(request);
    for (int a = first; a < fcl_tensor_count(request); a++) {
        const fcl_view *view = &request->views[a];
        for (int b = 0; !view->empty && b < fcl_tensor_count(request); b++) {
            const fcl_view *other = &request->views[b];
            if ((b >= first && b <= a) ||
                !fcl_meets(other, places[b], places[a].space, first_byte(view, places[a]),
                           end_byte(view, places[a])))
                continue;
            const int64_t bytes = (int64_t)(places[b].origin - places[a].origin);
            const bool may_replace =
                a - first < fcl_full_targets(request) && other->role == ROLE_INPUT;
            if (b < first ? !(may_replace && is_in_place(view, other, bytes))
                          : results_collide(request, view, other, bytes))
                return INVALID(
                    error, "%s overlaps %s%s", fcl_label_of(view).text, fcl_label_of(other).text,
                    may_replace ? ", but is not exactly in place: that needs the same start, "
                                  "strides and size of element"
                                : "");
        }
    }
    return FOLDCL_OK;
}
