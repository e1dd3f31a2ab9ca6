#include "request/normalise.h"

#include "request/repeats.h"

#include <string.h>

void fcl_reverse_axis(fcl_axis *axis, fcl_problem *problem)
{
    const int64_t last = axis->size - 1;
    axis->stride = -axis->stride;
    problem->first_index += last * axis->weight;
    axis->weight = -axis->weight;
    for (int i = 0; i < MAX_INPUTS; i++) {
        problem->first_in[i] += last * axis->in[i];
        axis->in[i] = -axis->in[i];
    }
    for (int t = 0; t < FOLDCL_MAX_RESULTS; t++) {
        problem->first_out[t] += last * axis->out[t];
        axis->out[t] = -axis->out[t];
    }
}

static void insert_by_stride(fcl_axis *axes, int *count, const fcl_axis *axis)
{
    int at = (*count)++;
    for (; at > 0 && axis->stride != 0; at--) {
        if (axes[at - 1].stride != 0 && axes[at - 1].stride <= axis->stride)
            break;
        axes[at] = axes[at - 1];
    }
    axes[at] = *axis;
}

/* Whether `outer` carries on where `inner` ends, in the index and every tensor. */
static bool continues(const fcl_axis *inner, const fcl_axis *outer)
{
    bool same = outer->weight == inner->weight * inner->size;
    for (int i = 0; i < MAX_INPUTS; i++)
        same = same && outer->in[i] == inner->in[i] * inner->size;
    for (int t = 0; t < FOLDCL_MAX_RESULTS; t++)
        same = same && outer->out[t] == inner->out[t] * inner->size;
    return same;
}

int fcl_merge_neighbours(fcl_axis *axes, int count)
{
    if (count == 0)
        axes[0] = (fcl_axis){.size = 1};
    int last = 0;
    for (int a = 1; a < count; a++) {
        if (continues(&axes[last], &axes[a]))
            axes[last].size *= axes[a].size;
        else
            axes[++last] = axes[a];
    }
    return last + 1;
}

int fcl_lead_input(const fcl_request *request)
{
    if (request->general)
        return request->lead;
    int lead = 0;
    for (int i = 1; i < request->given_count; i++)
        if (fcl_view_bytes(request, &request->views[i]) >
            fcl_view_bytes(request, &request->views[lead]))
            lead = i;
    return lead;
}

void fcl_normalise(const fcl_request *request, fcl_problem *problem)
{
    memset(problem, 0, sizeof *problem);
    problem->lead = fcl_lead_input(request);
    /* Without indices, the order of a slice's elements is of no concern. */
    bool indexed = request->family->keeps_indices;
    for (int s = 0; s < request->slot_count; s++)
        indexed |= request->slots[s].indexed || request->slots[s].own;

    int64_t weight = indexed;
    for (int a = request->rank - 1; a >= 0; a--) {
        const bool reduced = fcl_is_reduced(request, a);
        fcl_axis axis = {.size = request->shape[a], .weight = reduced ? weight : 0};
        if (reduced)
            weight *= fcl_whole_size(request, a);
        for (int t = 0; t < request->target_count; t++)
            *(reduced && t >= fcl_full_targets(request) ? &problem->rank_stride[t]
                                                        : &axis.out[t]) +=
                fcl_target(request, t)->strides[a];
        const bool is_trivial = axis.size == 1 && !(request->long_axes >> a & 1U);
        if (is_trivial || (reduced && request->length == 0))
            continue;
        for (int i = 0; i < request->input_count; i++)
            axis.in[i] = request->views[i].empty ? 0 : request->views[i].strides[a];
        axis.stride = axis.in[problem->lead];
        if (reduced && request->family->keeps_direction ? request->reverse : axis.stride < 0)
            fcl_reverse_axis(&axis, problem);
        if (reduced)
            insert_by_stride(problem->reduced, &problem->reduced_rank, &axis);
        else
            insert_by_stride(problem->kept, &problem->kept_rank, &axis);
    }
    problem->kept_rank = fcl_merge_neighbours(problem->kept, problem->kept_rank);
    problem->reduced_rank = fcl_merge_neighbours(problem->reduced, problem->reduced_rank);
    if (request->length == 0)
        problem->reduced[0].size = 0;
}

int fcl_ordered_axes(const fcl_problem *problem)
{
    const fcl_axis *axes = problem->reduced;
    int count = 1;
    while (count < problem->reduced_rank &&
           axes[count].weight == axes[count - 1].weight * axes[count - 1].size)
        count++;
    return count;
}
