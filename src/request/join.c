#include "request/join.h"

static const fcl_axis *axis_of_stride(const fcl_problem *problem, int64_t stride)
{
    for (int a = 0; a < problem->reduced_rank; a++)
        if (problem->reduced[a].stride == stride && problem->reduced[a].size > 1)
            return &problem->reduced[a];
    for (int a = 0; a < problem->kept_rank; a++)
        if (problem->kept[a].stride == stride && problem->kept[a].size > 1)
            return &problem->kept[a];
    return NULL;
}

/* The reader counts from the view's lowest element, and in 31 bits. */
static bool can_repeat(const fcl_request *request, const fcl_problem *problem, int input,
                       int64_t repeats)
{
    const fcl_view *view = &request->views[input];
    return view->low == 0 && problem->first_in[input] == 0 && !fcl_is_complex(view->dtype) &&
           view->high + 1 < (INT32_MAX / 4) / repeats;
}

bool fcl_join_axes(const fcl_request *request, const fcl_problem *problem, fcl_problem *joined)
{
    const fcl_axis *inner = &problem->reduced[0], *next = axis_of_stride(problem, inner->size);
    bool any = false;
    *joined = *problem;
    for (int i = 0; inner->stride == 1 && inner->size > 1 && next && i < request->given_count;
         i++) {
        if (inner->in[i] != 0 || next->in[i] != 1 || !can_repeat(request, problem, i, inner->size))
            continue;
        for (int a = 0; a < problem->kept_rank; a++)
            joined->kept[a].in[i] *= inner->size;
        for (int a = 0; a < problem->reduced_rank; a++)
            joined->reduced[a].in[i] = a == 0 ? 1 : problem->reduced[a].in[i] * inner->size;
        joined->repeats[i] = inner->size;
        any = true;
    }
    if (any)
        joined->reduced_rank = fcl_merge_neighbours(joined->reduced, joined->reduced_rank);
    return any;
}
