#include "validate.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define THE_INPUT (-1)

fcl_label fcl_label_of(const fcl_view *view)
{
    fcl_label label = {"the input"};
    if (view->output != THE_INPUT)
        snprintf(label.text, sizeof label.text, "outputs[%d].%s", view->output,
                 view->is_indices ? "indices" : "values");
    return label;
}

#define LABEL(view) (fcl_label_of(view).text)

/* Fills `strides` in the tensor's own axes, and the view's type and extent. */
static foldcl_status read_tensor(const foldcl_tensor *tensor, fcl_view *view, int64_t *strides,
                                 foldcl_error *error)
{
    TRY(CHECK_RESERVED(tensor, "a tensor", error));
    if (!foldcl_dtype_name(tensor->dtype))
        return INVALID(error, "%s has dtype %d, which is not a type", LABEL(view), tensor->dtype);
    if (tensor->rank < 0 || tensor->rank > FOLDCL_MAX_RANK)
        return INVALID(error, "%s has rank %d; the range is 0 to %d", LABEL(view), tensor->rank,
                       FOLDCL_MAX_RANK);
    if (tensor->rank > 0 && !tensor->shape)
        return INVALID(error, "%s has rank %d but no shape", LABEL(view), tensor->rank);
    view->dtype = tensor->dtype;

    int64_t count = 1;
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        const int64_t size = tensor->shape[axis];
        if (size < 0)
            return INVALID(error, "%s has size %" PRId64 " on axis %d", LABEL(view), size, axis);
        strides[axis] = size <= 1 ? 0 : tensor->strides ? tensor->strides[axis] : count;
        view->empty |= size == 0;
        count = saturating_mul(count, max64(size, 1));
        if (count > MAX_ELEMENTS)
            return INVALID(error, "%s has over 2^56 elements, with size %" PRId64 " on axis %d",
                           LABEL(view), size, axis);
        const int64_t stride = clamp64(strides[axis], -INT64_MAX, INT64_MAX);
        const int64_t reach = saturating_mul(llabs(stride), max64(size - 1, 0));
        if (reach > MAX_ELEMENTS - (view->high - view->low))
            return INVALID(error, "%s spans over 2^56 elements, with stride %" PRId64 " on axis %d",
                           LABEL(view), strides[axis], axis);
        view->low -= stride < 0 ? reach : 0;
        view->high += stride > 0 ? reach : 0;
    }
    return FOLDCL_OK;
}

static foldcl_status read_axes(const foldcl_reduction *reduction, fcl_request *request,
                               foldcl_error *error)
{
    const int rank = request->rank;
    if (reduction->axis_count < 0)
        return INVALID(error, "axis_count is %d", reduction->axis_count);
    if (reduction->axis_count > 0 && !reduction->axes)
        return INVALID(error, "axis_count is %d but axes is NULL", reduction->axis_count);
    if (reduction->axis_count == 0)
        request->reduced = (uint32_t)((UINT64_C(1) << rank) - 1);
    for (int i = 0; i < reduction->axis_count; i++) {
        const int given = reduction->axes[i];
        if (given < -rank || given >= rank)
            return INVALID(error, "axis %d is out of range for an input of rank %d", given, rank);
        const int axis = given < 0 ? given + rank : given;
        if (fcl_is_reduced(request, axis))
            return INVALID(error, "axis %d is given twice", axis);
        request->reduced |= UINT32_C(1) << axis;
    }
    request->length = request->outputs = 1;
    for (int axis = 0; axis < rank; axis++)
        *(fcl_is_reduced(request, axis) ? &request->length : &request->outputs) *=
            request->shape[axis];
    return FOLDCL_OK;
}

static int reduced_count(const fcl_request *request)
{
    int count = 0;
    for (int axis = 0; axis < request->rank; axis++)
        count += fcl_is_reduced(request, axis);
    return count;
}

/* Elements are surely distinct if each axis steps over all that the axes with
 * smaller strides span. `extra`, unless 0, is the stride of one more axis of 2. */
static bool may_overlap(const fcl_request *request, const fcl_view *view, int64_t extra)
{
    int64_t strides[FOLDCL_MAX_RANK + 1] = {extra}, sizes[FOLDCL_MAX_RANK + 1] = {2};
    int count = extra != 0;
    for (int axis = 0; axis < request->rank; axis++) {
        sizes[count] = fcl_result_size(request, axis);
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

bool fcl_results_collide(const fcl_request *request, const fcl_view *a, const fcl_view *b,
                         int64_t bytes)
{
    const int size = fcl_dtype_of(a->dtype)->size;
    if (size != fcl_dtype_of(b->dtype)->size || bytes == 0 || bytes % size != 0 ||
        memcmp(a->strides, b->strides, sizeof a->strides) != 0)
        return true;
    return may_overlap(request, a, llabs(bytes / size));
}

static foldcl_status read_target(const foldcl_tensor *tensor, fcl_request *request, int output,
                                 bool is_indices, int *number, foldcl_error *error)
{
    *number = -1;
    if (tensor->dtype == FOLDCL_DTYPE_NONE && !tensor->buffer && !tensor->data)
        return FOLDCL_OK;
    if (request->target_count == FOLDCL_MAX_RESULTS)
        return INVALID(error, "a reduction has at most %d result tensors", FOLDCL_MAX_RESULTS);
    *number = request->target_count++;
    fcl_view *view = &request->targets[*number];
    memset(view, 0, sizeof *view);
    view->output = output;
    view->is_indices = is_indices;
    int64_t strides[FOLDCL_MAX_RANK] = {0};
    TRY(read_tensor(tensor, view, strides, error));

    const bool keeps = tensor->rank == request->rank;
    const int dropped_rank = request->k ? request->rank : request->rank - reduced_count(request);
    if (!keeps && tensor->rank != dropped_rank)
        return INVALID(error, "%s has rank %d, but the result has rank %d (%d with its axes kept)",
                       LABEL(view), tensor->rank, dropped_rank, request->rank);
    for (int axis = 0, own = 0; axis < request->rank; axis++) {
        if (!keeps && fcl_is_reduced(request, axis))
            continue;
        if (tensor->shape[own] != fcl_result_size(request, axis))
            return INVALID(error, "%s has size %" PRId64 " on axis %d, but the result has %" PRId64,
                           LABEL(view), tensor->shape[own], own, fcl_result_size(request, axis));
        view->strides[axis] = strides[own++];
    }
    if (!view->empty && may_overlap(request, view, 0))
        return INVALID(error, "%s has strides that make it overlap itself", LABEL(view));
    if (is_indices && view->dtype != FOLDCL_I32 && view->dtype != FOLDCL_I64)
        return INVALID(error, "%s is %s, but indices are i32 or i64", LABEL(view),
                       foldcl_dtype_name(view->dtype));
    if (is_indices && view->dtype == FOLDCL_I32 && request->length - 1 > INT32_MAX)
        return INVALID(error, "%s is i32, too small for slices of %" PRId64 " elements",
                       LABEL(view), request->length);
    return FOLDCL_OK;
}

static foldcl_status read_topk(const foldcl_output *output, int output_count, fcl_request *request,
                               foldcl_error *error)
{
    if (output_count > 1)
        return INVALID(error, "topk cannot share a pass with other operators");
    if (reduced_count(request) != 1)
        return INVALID(error, "topk works along one axis, but %d are reduced",
                       reduced_count(request));
    if (output->skip_nan)
        return INVALID(error, "topk cannot skip NaN: it ranks NaN above infinity");
    if (output->k < 1 || output->k > request->length)
        return INVALID(error, "k is %" PRId64 ", but must be from 1 to the axis's length, %" PRId64,
                       output->k, request->length);
    request->k = output->k;
    return FOLDCL_OK;
}

static foldcl_status read_output(const foldcl_reduction *reduction, int number,
                                 fcl_request *request, foldcl_error *error)
{
    const foldcl_output *output = &reduction->outputs[number];
    TRY(CHECK_RESERVED(output, "an output", error));
    if (!foldcl_op_name(output->op))
        return INVALID(error, "outputs[%d].op is %d, which is not an operator", number, output->op);
    const fcl_operator *op = fcl_operator_of(output->op);
    if (output->op == FOLDCL_TOPK)
        TRY(read_topk(output, reduction->output_count, request, error));
    else if (output->k || output->smallest)
        return INVALID(error, "k and smallest belong to topk, not to %s", op->name);
    if (output->correction != 0 && !op->takes_correction)
        return INVALID(error, "correction belongs to var and std, not to %s", op->name);
    if (!(fabs(output->correction) <= (double)MAX_ELEMENTS))
        return INVALID(error, "the correction of %s is not a number within 2^56 of 0", op->name);

    fcl_slot *slot = &request->slots[number];
    slot->op = output->op;
    slot->smallest = output->smallest;
    slot->skip_nan = output->skip_nan && fcl_is_real(request->input.dtype);
    slot->correction = output->correction;
    TRY(read_target(&output->values, request, number, false, &slot->values, error));
    TRY(read_target(&output->indices, request, number, true, &slot->indices, error));
    if (slot->indices >= 0 && !op->selects)
        return INVALID(error, "%s gives no indices, but outputs[%d].indices is set", op->name,
                       number);
    if (slot->indices < 0 && (op->needs_indices || slot->values < 0))
        return INVALID(error, "%s needs outputs[%d].%s, with its dtype set", op->name, number,
                       op->needs_indices ? "indices" : "values");
    if (op->selects && request->length == 0 && request->outputs > 0)
        return INVALID(error, "%s of an empty slice has no answer: a reduced axis has size 0",
                       op->name);
    return FOLDCL_OK;
}

static foldcl_status read_choices(const foldcl_choices *choices, foldcl_error *error)
{
    TRY(CHECK_RESERVED(choices, "choices", error));
    const struct {
        const char *name;
        int value, most;
        bool pow2;
    } fields[] = {
        {"strategy", (int)choices->strategy, FOLDCL_STRATEGY_WORK_GROUP, false},
        {"layout", (int)choices->layout, FOLDCL_LAYOUT_STRIDED, false},
        {"merge", (int)choices->merge, FOLDCL_MERGE_TREE, false},
        {"exchange", (int)choices->exchange, FOLDCL_EXCHANGE_SUBGROUPS, false},
        {"output_vectors", (int)choices->output_vectors, FOLDCL_OFF, false},
        {"vector", choices->vector, 16, true},
        {"unroll", choices->unroll, 16, false},
        {"group_size", choices->group_size, 1 << 16, true},
        {"lanes", choices->lanes, 1 << 16, true},
        {"splits", choices->splits, 1 << 20, false},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const int value = fields[i].value;
        if (value < 0 || value > fields[i].most || (value && fields[i].pow2 && !is_pow2(value)))
            return INVALID(error, "%s is forced to %d, but must be %sfrom 1 to %d", fields[i].name,
                           value, fields[i].pow2 ? "a power of two " : "", fields[i].most);
    }
    return FOLDCL_OK;
}

foldcl_status fcl_validate(const foldcl_reduction *reduction, fcl_request *request,
                           foldcl_error *error)
{
    if (!reduction)
        return INVALID(error, "the reduction is NULL");
    TRY(CHECK_RESERVED(reduction, "the reduction", error));
    TRY(read_choices(&reduction->choices, error));
    if (reduction->output_count < 1 || reduction->output_count > FOLDCL_MAX_RESULTS)
        return INVALID(error, "output_count is %d; the range is 1 to %d", reduction->output_count,
                       FOLDCL_MAX_RESULTS);
    if (!reduction->outputs)
        return INVALID(error, "outputs is NULL");

    memset(request, 0, offsetof(fcl_request, targets));
    request->choices = reduction->choices;
    request->input.output = THE_INPUT;
    TRY(read_tensor(&reduction->input, &request->input, request->input.strides, error));
    request->rank = reduction->input.rank;
    for (int axis = 0; axis < request->rank; axis++)
        request->shape[axis] = reduction->input.shape[axis];
    TRY(read_axes(reduction, request, error));
    request->slot_count = reduction->output_count;
    for (int i = 0; i < reduction->output_count; i++)
        TRY(read_output(reduction, i, request, error));
    return FOLDCL_OK;
}
