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
    if (axis == request->rank)
        return view->depth;
    if (view->role == ROLE_AUX)
        return view->aux->size(request, axis);
    const bool is_full =
        view->role == ROLE_INPUT || view->role == ROLE_POSITION || view->role == ROLE_APPLIED;
    return is_full ? request->shape[axis] : fcl_result_size(request, axis);
}

int64_t fcl_view_span(const fcl_view *view)
{
    return !fcl_has_memory(view) ? 0
                                 : (view->high - view->low + 1) * fcl_dtype_of(view->dtype)->size;
}

int64_t fcl_view_bytes(const fcl_request *request, const fcl_view *view)
{
    int64_t bytes = !fcl_has_memory(view) ? 0 : fcl_dtype_of(view->dtype)->size;
    for (int axis = 0; axis < fcl_view_rank(request, view); axis++)
        bytes *= view->strides[axis] ? fcl_view_size(request, view, axis) : 1;
    return bytes;
}

static void measure_view(const fcl_request *request, fcl_view *view)
{
    view->low = 0;
    view->high =
        view->role == ROLE_RECORDS ? fcl_record_words(request, request->slot_count) - 1 : 0;
    view->empty = false;
    for (int axis = 0; axis < fcl_view_rank(request, view); axis++) {
        const int64_t size = fcl_view_size(request, view, axis);
        const bool is_long = size > 1 || (uint64_t)request->long_axes >> axis & 1U;
        view->strides[axis] = is_long ? view->strides[axis] : 0;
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
    for (int place = fcl_view_rank(request, view) - 1; place >= 0; place--) {
        const int axis = fcl_axis_at(request, view, place);
        view->strides[axis] = step;
        step *= max64(fcl_view_size(request, view, axis), 1);
    }
    measure_view(request, view);
}

const foldcl_tensor *fcl_tensor_of(const foldcl_reduction *reduction, const fcl_view *view)
{
    if (view->role == ROLE_APPLIED)
        return &reduction->apply->result;
    if (view->role == ROLE_INPUT && view->number == LABELS_NUMBER)
        return &reduction->bins->labels;
    if (view->role == ROLE_INPUT && view->number >= WEIGHT_NUMBER)
        return view->number == WEIGHT_NUMBER ? &reduction->apply->weight : &reduction->apply->bias;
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
    else if (view->role == ROLE_APPLIED)
        label = (fcl_label){"apply->result"};
    else if (view->role != ROLE_INPUT)
        snprintf(label.text, sizeof label.text, "%s",
                 view->role == ROLE_AUX ? view->aux->name : "the state");
    else if (view->number == LABELS_NUMBER)
        label = (fcl_label){"bins->labels"};
    else if (view->number >= WEIGHT_NUMBER)
        snprintf(label.text, sizeof label.text, "apply->%s",
                 view->number == WEIGHT_NUMBER ? "weight" : "bias");
    else if (view->number)
        snprintf(label.text, sizeof label.text, "map_inputs[%d]", view->number - 1);
    return label;
}

int fcl_channel_of(const fcl_request *request, int slot)
{
    const fcl_slot *slots = request->slots;
    int first = 0;
    while (slots[first].of != slots[slot].of || slots[first].element != slots[slot].element ||
           slots[first].input != slots[slot].input)
        first++;
    return first;
}

int fcl_record_words(const fcl_request *request, int slot)
{
    int words = 0;
    for (int s = 0; s < slot; s++)
        words += fcl_slot_parts(&request->slots[s]) * fcl_part_words(&request->slots[s]);
    return words;
}

bool fcl_has_results(const fcl_request *request)
{
    bool has = false;
    for (int t = 0; t < request->target_count; t++)
        has |= !fcl_target(request, t)->empty;
    return has;
}

int64_t fcl_result_bytes(const fcl_request *request)
{
    int64_t bytes = 0;
    for (int t = 0; t < request->target_count; t++)
        bytes += fcl_dtype_of(fcl_target(request, t)->dtype)->size;
    return bytes;
}

bool fcl_maps(const fcl_request *request)
{
    bool maps = request->where != NULL;
    for (int s = 0; s < fcl_reading_slots(request); s++)
        maps |= request->slots[s].of != NULL;
    return maps && !request->from_records;
}

bool fcl_has_complex_input(const fcl_request *request)
{
    bool has = false;
    for (int i = 0; i < request->input_count; i++)
        has |= fcl_is_complex(request->views[i].dtype);
    return has;
}

bool fcl_forces_any(const fcl_request *request)
{
    const foldcl_choices *c = &request->choices;
    return request->general || c->strategy || c->layout || c->vector || c->unroll ||
           c->output_vectors || c->merge || c->exchange || c->group_size || c->lanes || c->splits;
}
