#include "request/validate.h"

#include "request/options.h"
#include "request/overlap.h"
#include "request/variables.h"

#include <stdlib.h>
#include <string.h>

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

static bool must_fit(const fcl_view *view)
{
    return view->number == WEIGHT_NUMBER || view->number == BIAS_NUMBER;
}

/* Axes are matched from the last, and those of size 1 are repeated. A weight or a bias must fit the
 * shape that the others make. */
static foldcl_status read_inputs(const foldcl_reduction *reduction, fcl_request *request,
                                 foldcl_error *error)
{
    int64_t strides[FOLDCL_INPUT_LIMIT][FOLDCL_MAX_RANK];
    for (int i = 0; i < request->input_count; i++) {
        const foldcl_tensor *tensor = fcl_tensor_of(reduction, &request->views[i]);
        TRY(read_tensor(tensor, &request->views[i], strides[i], error));
        if (must_fit(&request->views[i]) && tensor->rank > request->rank)
            return INVALID(error, "%s has rank %d, but the input has only %d",
                           LABEL(&request->views[i]), tensor->rank, request->rank);
        request->rank = (int)max64(request->rank, tensor->rank);
    }
    int64_t count = 1;
    for (int axis = 0; axis < request->rank; axis++) {
        int64_t *size = &request->shape[axis];
        *size = 1;
        for (int i = 0; i < request->input_count; i++) {
            fcl_view *view = &request->views[i];
            const foldcl_tensor *tensor = fcl_tensor_of(reduction, view);
            const int mine = axis - (request->rank - tensor->rank);
            if (mine < 0 || tensor->shape[mine] == 1)
                continue;
            if ((*size != 1 || must_fit(view)) && *size != tensor->shape[mine])
                return INVALID(error,
                               "%s has size %" PRId64
                               " on axis %d, which cannot be broadcast to %" PRId64,
                               LABEL(view), tensor->shape[mine], mine, *size);
            *size = tensor->shape[mine];
            view->strides[axis] = strides[i][mine];
        }
        if ((count = saturating_mul(count, max64(*size, 1))) > MAX_ELEMENTS)
            return INVALID(error, "the inputs broadcast to over 2^56 elements");
    }
    return fcl_add_positions(request, error);
}

static foldcl_status read_axes(const foldcl_reduction *reduction, fcl_request *request,
                               foldcl_error *error)
{
    const int rank = request->rank;
    if (reduction->axis_count < 0 && reduction->axis_count != FOLDCL_NO_AXES)
        return INVALID(error, "axis_count is %d, but must be FOLDCL_NO_AXES or not negative",
                       reduction->axis_count);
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
    fcl_measure(request);
    return FOLDCL_OK;
}

foldcl_status fcl_read_aux(const foldcl_reduction *reduction, const fcl_aux *aux,
                           fcl_request *request, int64_t *strides, foldcl_error *error)
{
    fcl_view *view = memset(&request->views[request->input_count], 0, sizeof *view);
    view->role = ROLE_AUX;
    view->aux = aux;
    request->aux_count = 1;
    return read_tensor(aux->tensor(reduction), view, strides, error);
}

/* Whether a result may leave out one of the request's axes. */
static bool may_drop(const fcl_request *request, int axis)
{
    const fcl_result_shape result = request->family->result;
    return axis >= 0 && axis < request->rank && fcl_is_reduced(request, axis) &&
           (result == RESULT_ONE || (result == RESULT_SERIES && !fcl_holds_series(request, axis)));
}

/* Gives the view the strides that the tensor has in its own axes, if its shape is the result's. */
static foldcl_status match_axes(const foldcl_tensor *tensor, const int64_t *strides,
                                const fcl_request *request, fcl_view *view, foldcl_error *error)
{
    const int full_rank = fcl_view_rank(request, view);
    int dropped_rank = full_rank;
    for (int axis = 0; axis < request->rank; axis++)
        dropped_rank -= may_drop(request, axis);
    /* An axis of k takes the place of the reduced one. */
    const int kept_rank = view->depth_before ? dropped_rank : full_rank;
    const bool keeps = tensor->rank == kept_rank && kept_rank == full_rank;
    const bool is_full = view->role == ROLE_APPLIED || request->family->result == RESULT_FULL;
    if (!keeps && is_full)
        return INVALID(error, "%s has rank %d, but the input has rank %d", LABEL(view),
                       tensor->rank, request->rank);
    const char *hint = view->depth && !view->depth_before ? ", of which the first is for q" : "";
    if (!keeps && tensor->rank != dropped_rank)
        return INVALID(error,
                       "%s has rank %d, but the result has rank %d (%d with its axes kept)%s",
                       LABEL(view), tensor->rank, dropped_rank, kept_rank, hint);
    for (int place = 0, mine = 0; place < full_rank; place++) {
        const int axis = fcl_axis_at(request, view, place);
        if (!keeps && may_drop(request, axis))
            continue;
        const int64_t size = fcl_view_size(request, view, axis);
        const bool has_bins =
            request->bins && axis == floor_log2(request->reduced & (0U - request->reduced));
        if (tensor->shape[mine] != size)
            return INVALID(
                error, "%s has size %" PRId64 " on axis %d, but the %s has %" PRId64 "%s",
                LABEL(view), tensor->shape[mine], mine, is_full ? "input" : "result", size,
                *hint && place == 0 ? ", one for each q"
                : has_bins          ? ", one for each bin"
                                    : "");
        view->strides[axis] = strides[mine++];
    }
    return FOLDCL_OK;
}

/* Top-k needs no depth if it is the only output and has no segments, since its ranks are then the
 * request's series. */
static void set_depth(const fcl_request *request, fcl_view *view)
{
    const fcl_slot *slot = &request->slots[view->number];
    const fcl_operator *op = fcl_operator_of(slot->op);
    if (op->takes_k && (request->slot_count > 1 || request->aux_count)) {
        view->depth = slot->depth;
        view->depth_before = (int16_t)(floor_log2(request->reduced) + 1);
    }
    if (op->takes_q && slot->depth > 1)
        view->depth = slot->depth;
}

/* As match_axes, for an output, whose result may have a depth. */
static foldcl_status match_output(const foldcl_tensor *tensor, const int64_t *strides,
                                  const fcl_request *request, fcl_view *view, foldcl_error *error)
{
    const fcl_slot *slot = &request->slots[view->number];
    set_depth(request, view);
    if (fcl_operator_of(slot->op)->takes_q && slot->depth == 1) {
        fcl_view deep = *view;
        deep.depth = 1;
        /* The axis of a single q has stride 0, and is simply dropped. */
        if (match_axes(tensor, strides, request, &deep, NULL) == FOLDCL_OK) {
            memcpy(view->strides, deep.strides, sizeof view->strides);
            return FOLDCL_OK;
        }
    }
    return match_axes(tensor, strides, request, view, error);
}

static foldcl_status read_target(const foldcl_tensor *tensor, fcl_request *request, int output,
                                 fcl_role role, int16_t *number, foldcl_error *error)
{
    const bool is_indices = role == ROLE_INDICES;
    *number = -1;
    if (fcl_is_absent(tensor))
        return FOLDCL_OK;
    if (request->target_count == FOLDCL_MAX_RESULTS)
        return INVALID(error, "a reduction has at most %d result tensors", FOLDCL_MAX_RESULTS);
    fcl_view *view = memset(&request->views[fcl_tensor_count(request)], 0, sizeof *view);
    *number = (int16_t)request->target_count++;
    view->number = output;
    view->role = role;
    int64_t strides[FOLDCL_MAX_RANK] = {0};
    TRY(read_tensor(tensor, view, strides, error));
    TRY(role == ROLE_APPLIED ? match_axes(tensor, strides, request, view, error)
                             : match_output(tensor, strides, request, view, error));
    if (!view->empty && fcl_overlaps_itself(request, view))
        return INVALID(error, "%s has strides that make it overlap itself", LABEL(view));
    if (is_indices && view->dtype != FOLDCL_I32 && view->dtype != FOLDCL_I64)
        return INVALID(error, "%s is %s, but indices are i32 or i64", LABEL(view),
                       foldcl_dtype_name(view->dtype));
    if (is_indices && view->dtype == FOLDCL_I32 && request->length - 1 > INT32_MAX)
        return INVALID(error, "%s is i32, too small for slices of %" PRId64 " elements",
                       LABEL(view), request->length);
    return FOLDCL_OK;
}

static foldcl_status read_results(const foldcl_output *output, int number, bool chunk,
                                  fcl_request *request, foldcl_error *error)
{
    const fcl_operator *op = fcl_operator_of(output->op);
    const char *name = output->own ? "an own operator" : op->name;
    fcl_slot *slot = &request->slots[number];
    TRY(read_target(&output->values, request, number, ROLE_VALUES, &slot->values, error));
    TRY(read_target(&output->indices, request, number, ROLE_INDICES, &slot->indices, error));
    slot->dtype = output->values.dtype;
    slot->indexed = slot->indices >= 0;
    if (slot->indexed && !op->selects && !output->own)
        return INVALID(error, "%s gives no indices, but outputs[%d].indices is set", name, number);
    if (request->then) {
        const bool only_locates = output->own && slot->indexed && slot->values < 0;
        slot->feeds = op->needs_indices || only_locates ? FEEDS_INDICES : FEEDS_VALUES;
        slot->indexed |= op->needs_indices;
    } else if (!slot->indexed && (op->needs_indices || slot->values < 0)) {
        return INVALID(error, "%s needs outputs[%d].%s, with its dtype set", name, number,
                       op->needs_indices ? "indices" : "values");
    }
    if (output->map && !fcl_gives_values(slot))
        return INVALID(error, "outputs[%d] has a map, but no values for it", number);
    const bool has_empty_slices = request->length == 0 && request->outputs > 0 && !chunk;
    if (op->selects && has_empty_slices && !request->family->selects_from_empty && !slot->masked)
        return INVALID(error, "%s of an empty slice has no answer: a reduced axis has size 0",
                       name);
    return FOLDCL_OK;
}

static foldcl_status read_applied(const foldcl_apply *apply, fcl_request *request,
                                  foldcl_error *error)
{
    int16_t target = -1;
    TRY(read_target(&apply->result, request, 0, ROLE_APPLIED, &target, error));
    if (target < 0)
        return INVALID(error, "apply needs a result, with its dtype set");
    if (apply->form && fcl_is_complex(apply->result.dtype))
        return INVALID(error, "%s gives reals, but apply->result is %s",
                       foldcl_form_name(apply->form), foldcl_dtype_name(apply->result.dtype));
    return FOLDCL_OK;
}

/* All that the results' shapes follow from. */
static foldcl_status read_slices(const foldcl_reduction *reduction, bool chunk,
                                 fcl_request *request, foldcl_error *error)
{
    TRY(read_inputs(reduction, request, error));
    TRY(read_axes(reduction, request, error));
    return request->family->check_shape
               ? request->family->check_shape(reduction, chunk, request, error)
               : FOLDCL_OK;
}

foldcl_status fcl_check_output_number(const foldcl_reduction *reduction, int output,
                                      foldcl_error *error)
{
    if (output == FOLDCL_APPLY_RESULT && !reduction->apply)
        return INVALID(error, "the output is FOLDCL_APPLY_RESULT, but there is no apply");
    if (output != FOLDCL_APPLY_RESULT && (output < 0 || output >= reduction->output_count))
        return INVALID(error, "there is no outputs[%d]", output);
    return FOLDCL_OK;
}

foldcl_status fcl_output_shape(const foldcl_reduction *reduction, fcl_request *request, int output,
                               bool keep_axes, int *rank, int64_t *shape, foldcl_error *error)
{
    const bool is_applied = output == FOLDCL_APPLY_RESULT;
    TRY(fcl_check_output_number(reduction, output, error));
    TRY(read_slices(reduction, false, request, error));
    fcl_view view = {.role = is_applied ? ROLE_APPLIED : ROLE_VALUES, .number = output};
    if (!is_applied)
        set_depth(request, &view);
    const bool keeps = is_applied || (keep_axes && !view.depth_before);
    int64_t sizes[FOLDCL_MAX_RANK + 1];
    int count = 0;
    for (int place = 0; place < fcl_view_rank(request, &view); place++) {
        const int axis = fcl_axis_at(request, &view, place);
        if (keeps || !may_drop(request, axis))
            sizes[count++] = fcl_view_size(request, &view, axis);
    }
    if (count > FOLDCL_MAX_RANK)
        return INVALID(error, "the result of %s would have %d axes, over the limit of %d",
                       foldcl_op_name(reduction->outputs[output].op), count, FOLDCL_MAX_RANK);
    memcpy(shape, sizes, (size_t)count * sizeof *sizes);
    *rank = count;
    return FOLDCL_OK;
}

foldcl_status fcl_validate_shapes(const foldcl_reduction *reduction, bool chunk,
                                  fcl_request *request, foldcl_error *error)
{
    TRY(read_slices(reduction, chunk, request, error));
    if (reduction->apply)
        TRY(read_applied(reduction->apply, request, error));
    for (int i = 0; i < reduction->output_count; i++)
        TRY(read_results(&reduction->outputs[i], i, chunk, request, error));
    if (fcl_full_targets(request) > MAX_FULL_TARGETS)
        return INVALID(error, "a scan has at most %d result tensors, values and indices together",
                       MAX_FULL_TARGETS);
    return fcl_validate_elements(request, error);
}
