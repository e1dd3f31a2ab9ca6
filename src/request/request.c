#include "request/request.h"

#include <stdio.h>

int fcl_reduced_count(const fcl_request *request)
{
    int count = 0;
    for (int axis = 0; axis < request->rank; axis++)
        count += fcl_is_reduced(request, axis);
    return count;
}

int64_t fcl_view_size(const fcl_request *request, const fcl_view *view, int axis)
{
    if (view->role == ROLE_AUX)
        return view->aux->size(request, axis);
    return view->role == ROLE_INPUT ? request->shape[axis] : fcl_result_size(request, axis);
}

int64_t fcl_view_span(const fcl_view *view)
{
    return view->empty ? 0 : (view->high - view->low + 1) * fcl_dtype_of(view->dtype)->size;
}

int64_t fcl_view_bytes(const fcl_request *request, const fcl_view *view)
{
    int64_t bytes = view->empty ? 0 : fcl_dtype_of(view->dtype)->size;
    for (int axis = 0; axis < request->rank; axis++)
        bytes *= view->strides[axis] ? fcl_view_size(request, view, axis) : 1;
    return bytes;
}

static void measure_view(const fcl_request *request, fcl_view *view)
{
    view->low = 0;
    view->high =
        view->role == ROLE_RECORDS ? fcl_record_words(request, request->slot_count) - 1 : 0;
    view->empty = false;
    for (int axis = 0; axis < request->rank; axis++) {
        const int64_t size = fcl_view_size(request, view, axis);
        view->strides[axis] = size > 1 ? view->strides[axis] : 0;
        view->empty |= size == 0;
        *(view->strides[axis] < 0 ? &view->low : &view->high) += (size - 1) * view->strides[axis];
    }
}

void fcl_measure(fcl_request *request)
{
    request->length = request->outputs = 1;
    for (int axis = 0; axis < request->rank; axis++)
        *(fcl_is_reduced(request, axis) ? &request->length : &request->outputs) *=
            request->shape[axis];
    for (int t = 0; t < fcl_tensor_count(request); t++)
        measure_view(request, &request->views[t]);
}

void fcl_make_dense(const fcl_request *request, fcl_view *view, int64_t step)
{
    for (int axis = request->rank - 1; axis >= 0; axis--) {
        view->strides[axis] = step;
        step *= max64(fcl_view_size(request, view, axis), 1);
    }
    measure_view(request, view);
}

const foldcl_tensor *fcl_tensor_of(const foldcl_reduction *reduction, const fcl_view *view)
{
    if (view->role == ROLE_INPUT)
        return view->number ? &reduction->map_inputs[view->number - 1] : &reduction->input;
    if (view->role == ROLE_AUX)
        return view->aux->tensor(reduction);
    const foldcl_output *output = &reduction->outputs[view->number];
    return view->role == ROLE_INDICES ? &output->indices : &output->values;
}

void fcl_read_parameters(const foldcl_reduction *reduction, foldcl_scalar *values)
{
    for (int i = 0; i < reduction->parameter_count; i++)
        values[i] = reduction->parameters[i].value;
}

fcl_label fcl_label_of(const fcl_view *view)
{
    fcl_label label = {"the input"};
    if (view->role == ROLE_VALUES || view->role == ROLE_INDICES)
        snprintf(label.text, sizeof label.text, "outputs[%d].%s", view->number,
                 view->role == ROLE_INDICES ? "indices" : "values");
    else if (view->role != ROLE_INPUT)
        snprintf(label.text, sizeof label.text, "%s",
                 view->role == ROLE_AUX ? view->aux->name : "the state");
    else if (view->number)
        snprintf(label.text, sizeof label.text, "map_inputs[%d]", view->number - 1);
    return label;
}

const fcl_body *fcl_slot_body(const fcl_request *request, const fcl_slot *slot, int index_bits)
{
    return slot->own ? &fcl_own_body
           : slot->exact
               ? &fcl_exact_body
               : fcl_body_for(slot->op, request->element, slot->dtype, slot->indexed, index_bits);
}

fcl_fields fcl_slot_fields(const fcl_request *request, const fcl_slot *slot, int index_bits)
{
    if (slot->own)
        return slot->own_alignment > 4 ? (fcl_fields){.longs = slot->own_bytes / 8}
                                       : (fcl_fields){.ints = slot->own_bytes / 4};
    fcl_fields fields = fcl_count_fields(fcl_slot_body(request, slot, index_bits), request->element,
                                         fcl_slot_counts(slot));
    /* It shares the state of norm2, but only needs the exponent for results near the ends of the
     * range. */
    if (slot->op == FOLDCL_SUMSQ && fcl_is_wide_real(request->element))
        fields.guard = FIELD_EXPONENT;
    return fields;
}

int fcl_record_words(const fcl_request *request, int slot)
{
    int words = 0;
    for (int s = 0; s < slot; s++) {
        const fcl_fields f = fcl_slot_fields(request, &request->slots[s], 64);
        words += f.reals + f.values + f.indices + f.longs + (f.ints + 1) / 2;
    }
    return words;
}

int64_t fcl_result_bytes(const fcl_request *request)
{
    int64_t bytes = 0;
    for (int t = 0; t < request->target_count; t++)
        bytes += fcl_dtype_of(fcl_target(request, t)->dtype)->size;
    return bytes;
}

bool fcl_forces_any(const fcl_request *request)
{
    const foldcl_choices *c = &request->choices;
    return c->strategy || c->layout || c->vector || c->unroll || c->output_vectors || c->merge ||
           c->exchange || c->group_size || c->lanes || c->splits;
}
