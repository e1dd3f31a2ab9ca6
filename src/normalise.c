#include "normalise.h"

#include <string.h>

static void reverse(fcl_axis *axis, fcl_problem *problem)
{
    const int64_t last = axis->size - 1;
    axis->stride = -axis->stride;
    problem->first_index += last * axis->weight;
    axis->weight = -axis->weight;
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

/* Whether `outer` carries on where `inner` ends, in the input, the index and
 * every target. */
static bool continues(const fcl_axis *inner, const fcl_axis *outer)
{
    bool same = outer->stride == inner->stride * inner->size &&
                outer->weight == inner->weight * inner->size;
    for (int t = 0; t < FOLDCL_MAX_RESULTS; t++)
        same = same && outer->out[t] == inner->out[t] * inner->size;
    return same;
}

static int merge_neighbours(fcl_axis *axes, int count)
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

void fcl_normalise(const fcl_request *request, fcl_problem *problem)
{
    memset(problem, 0, sizeof *problem);
    /* Without indices, the order of a slice's elements is of no concern. */
    bool indexed = request->k > 0;
    for (int t = 0; t < request->target_count; t++)
        indexed |= request->targets[t].is_indices;

    int64_t weight = indexed;
    for (int a = request->rank - 1; a >= 0; a--) {
        const bool reduced = fcl_is_reduced(request, a);
        fcl_axis axis = {.size = request->shape[a]};
        if (axis.size == 1 || (reduced && request->length == 0))
            continue;
        axis.stride = request->input.empty ? 0 : request->input.strides[a];
        if (reduced) {
            axis.weight = weight;
            weight *= axis.size;
        }
        for (int t = 0; t < request->target_count; t++) {
            if (!reduced)
                axis.out[t] = request->targets[t].strides[a];
            else if (request->k)
                problem->rank_stride[t] = request->targets[t].strides[a];
        }
        if (axis.stride < 0)
            reverse(&axis, problem);
        if (reduced)
            insert_by_stride(problem->reduced, &problem->reduced_rank, &axis);
        else
            insert_by_stride(problem->kept, &problem->kept_rank, &axis);
    }
    problem->kept_rank = merge_neighbours(problem->kept, problem->kept_rank);
    problem->reduced_rank = merge_neighbours(problem->reduced, problem->reduced_rank);
    if (request->length == 0)
        problem->reduced[0].size = 0;
}
