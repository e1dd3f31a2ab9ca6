/* The public calls on plans. */
#include "codegen/specialise.h"
#include "plan/explain.h"
#include "request/forms.h"
#include "request/parts.h"
#include "request/repeats.h"
#include "request/resize.h"
#include "runtime/accept.h"
#include "runtime/enqueue.h"
#include "runtime/parts.h"
#include "runtime/varying.h"
#include "runtime/warm.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* For a request that has no parts. On failure, `plan` may still have to be released. */
static foldcl_status create_one(foldcl_context *context, const foldcl_reduction *reduction,
                                const fcl_request *request, foldcl_plan **plan, foldcl_error *error)
{
    foldcl_binding inputs[MAX_INPUTS] = {{0}};
    for (int i = 0; i < request->given_count; i++)
        inputs[i].offset = fcl_tensor_of(reduction, &request->views[i])->offset;
    TRY(fcl_prepare(context, request, inputs, plan, error));
    if (!reduction->variable_shape)
        return FOLDCL_OK;
    TRY(fcl_let_vary(*plan, fcl_row_major_tensors(reduction, request), error));
    return fcl_stock_pool(*plan, context->queue, error);
}

static foldcl_status create_parts(foldcl_context *context, const foldcl_reduction *reduction,
                                  const fcl_request *request, foldcl_plan **created,
                                  foldcl_error *error)
{
    foldcl_plan *plan = *created = fcl_new_plan(context, request);
    if (!plan)
        return NO_MEMORY(error);
    plan->row_major = fcl_row_major_tensors(reduction, request);
    plan->part_count = fcl_part_count(request);
    for (int i = 0; i < plan->part_count; i++) {
        fcl_request part;
        int tensors[MAX_TENSORS];
        fcl_take_part(request, i, &part, tensors);
        TRY(create_one(context, reduction, &part, &plan->parts[i], error));
        plan->scratch_size =
            (size_t)max64((int64_t)plan->scratch_size, (int64_t)plan->parts[i]->scratch_size);
    }
    return FOLDCL_OK;
}

foldcl_status foldcl_plan_create(foldcl_context *context, const foldcl_reduction *reduction,
                                 foldcl_plan **plan, foldcl_error *error)
{
    if (!plan)
        return INVALID(error, "the pointer that should receive the plan is NULL");
    *plan = NULL;
    fcl_request request;
    TRY(fcl_accept(context, reduction, false, &request, error));
    if (!reduction->variable_shape)
        fcl_drop_repeats(&request);
    const foldcl_status status = fcl_part_count(&request) > 1
                                     ? create_parts(context, reduction, &request, plan, error)
                                     : create_one(context, reduction, &request, plan, error);
    if (status == FOLDCL_OK) {
        fcl_read_parameters(reduction, (*plan)->parameters);
    } else {
        fcl_release(*plan);
        *plan = NULL;
    }
    return status;
}

/* The plans that have kernels, in turn, and then NULL: the plan's parts, or else itself. */
static const foldcl_plan *part_of(const foldcl_plan *plan, int number)
{
    if (plan && plan->part_count)
        return number < plan->part_count ? plan->parts[number] : NULL;
    return number == 0 ? plan : NULL;
}

foldcl_status foldcl_plan_warm(foldcl_plan *plan, cl_command_queue queue, foldcl_error *error)
{
    if (!plan)
        return INVALID(error, "the plan is NULL");
    for (int i = 0; part_of(plan, i); i++)
        TRY(fcl_warm(part_of(plan, i), queue ? queue : plan->context->queue, error));
    return FOLDCL_OK;
}

void foldcl_plan_destroy(foldcl_plan *plan)
{
    fcl_release(plan);
}

size_t foldcl_plan_scratch_size(const foldcl_plan *plan)
{
    return plan ? plan->scratch_size : 0;
}

/* Such a buffer would be ignored, and the results silently other than its caller expects. */
static foldcl_status check_unplanned(const fcl_request *request, const foldcl_bindings *bindings,
                                     foldcl_error *error)
{
    if (bindings->apply->weight.buffer && fcl_input_numbered(request, WEIGHT_NUMBER) < 0)
        return INVALID(error, "bindings->apply has a weight, but the plan was made without one");
    if (bindings->apply->bias.buffer && fcl_input_numbered(request, BIAS_NUMBER) < 0)
        return INVALID(error, "bindings->apply has a bias, but the plan was made without one");
    for (int s = 0; request->then && bindings->outputs && s < request->slot_count; s++) {
        const foldcl_output_binding *bound = &bindings->outputs[s];
        if ((bound->values.buffer && request->slots[s].values < 0) ||
            (bound->indices.buffer && request->slots[s].indices < 0))
            return INVALID(error,
                           "bindings->outputs[%d] has a tensor that the plan was made without", s);
    }
    return FOLDCL_OK;
}

static foldcl_status check_bindings(const fcl_request *request, const foldcl_bindings *bindings,
                                    foldcl_more_bindings *more, foldcl_error *error)
{
    const bool applies = request->family->applies;
    if (!bindings->outputs && request->target_count > applies)
        return INVALID(error, "bindings->outputs is NULL");
    TRY(READ_RESERVED(bindings, more, "bindings", error));
    const bool has_labels = request->bins == BINS_LABELS;
    if (more->labels.buffer && !has_labels)
        return INVALID(error, "the bindings have labels, but the plan was made without any");
    if (has_labels && !more->labels.buffer && request->length && request->outputs &&
        !bindings->shape)
        return INVALID(
            error, "the plan has labels: bind them in a foldcl_more_bindings, by foldcl_extend");
    if (request->named_count > 1 && !bindings->map_inputs)
        return INVALID(error, "bindings->map_inputs is NULL, but the plan has %d",
                       request->named_count - 1);
    if (applies != (bindings->apply != NULL))
        return INVALID(error, "bindings->apply is %s, but the plan has %s apply",
                       applies ? "NULL" : "set", applies ? "an" : "no");
    return applies ? check_unplanned(request, bindings, error) : FOLDCL_OK;
}

static foldcl_binding binding_of(const foldcl_bindings *bindings, const foldcl_more_bindings *more,
                                 const fcl_view *view)
{
    switch (view->role) {
    case ROLE_INPUT:
        return view->number == 0               ? bindings->input
               : view->number == LABELS_NUMBER ? more->labels
               : view->number == WEIGHT_NUMBER ? bindings->apply->weight
               : view->number == BIAS_NUMBER   ? bindings->apply->bias
                                               : bindings->map_inputs[view->number - 1];
    case ROLE_AUX:
        return view->aux->binding(bindings);
    case ROLE_APPLIED:
        return bindings->apply->result;
    case ROLE_VALUES:
        return bindings->outputs[view->number].values;
    case ROLE_INDICES:
        return bindings->outputs[view->number].indices;
    default:
        return (foldcl_binding){NULL};
    }
}

foldcl_status foldcl_plan_enqueue(foldcl_plan *plan, const foldcl_bindings *bindings,
                                  const foldcl_submit *submit, foldcl_error *error)
{
    if (!plan || !bindings)
        return INVALID(error, "%s is NULL", plan ? "bindings" : "the plan");
    const fcl_request *request = &plan->request;
    foldcl_more_bindings more = {{NULL}};
    TRY(check_bindings(request, bindings, &more, error));
    if (bindings->shape && !part_of(plan, 0)->general)
        return INVALID(error,
                       "bindings->shape is set, but the plan was made without variable_shape");
    fcl_call call = {.shape = bindings->shape};
    for (int t = 0; t < fcl_tensor_count(request); t++)
        call.bindings[t] = binding_of(bindings, &more, &request->views[t]);
    memcpy(call.parameters, bindings->parameters ? bindings->parameters : plan->parameters,
           (size_t)request->parameter_count * sizeof(foldcl_scalar));
    return plan->part_count ? fcl_enqueue_parts(plan, &call, submit, error)
                            : fcl_enqueue(plan, &call, submit, error);
}

static const fcl_schedule *typical_schedule(const foldcl_plan *plan)
{
    return &fcl_typical_variant(plan)->schedule;
}

void foldcl_plan_describe(const foldcl_plan *plan, foldcl_plan_info *info)
{
    if (!info)
        return;
    *info = (foldcl_plan_info){0};
    if (!plan)
        return;
    const fcl_schedule *schedule = typical_schedule(part_of(plan, 0));
    info->chosen = schedule->chosen;
    info->shape_class = fcl_class_name(schedule->shape_class);
    for (int i = 0; part_of(plan, i); i++)
        info->launches += typical_schedule(part_of(plan, i))->launch_count;
}

static size_t hand_over(fcl_text *text, char *out, size_t capacity)
{
    if (out && capacity)
        snprintf(out, capacity, "%s", text->data ? text->data : "");
    free(text->data);
    return text->length;
}

static void explain_part(const foldcl_plan *plan, fcl_text *text)
{
    const fcl_request *request = &plan->request;
    const fcl_schedule *schedule = typical_schedule(plan);
    fcl_explain(request, schedule, text);
    if (schedule->launch_count) {
        fcl_text_printf(text, "options    %s\n\n",
                        fcl_build_options(request, &schedule->recipe, &plan->traits).text);
        fcl_specialise(request, schedule, &plan->traits, false, text);
    }
}

size_t foldcl_plan_explain(const foldcl_plan *plan, char *out, size_t capacity)
{
    fcl_text text = {0};
    if (plan)
        fcl_text_printf(&text, "device     %s\n", plan->context->info.name);
    for (int i = 0; part_of(plan, i); i++) {
        fcl_text_add(&text, i ? "\n" : "");
        explain_part(part_of(plan, i), &text);
    }
    return hand_over(&text, out, capacity);
}

size_t foldcl_plan_source(const foldcl_plan *plan, char *out, size_t capacity)
{
    fcl_text text = {0};
    for (int i = 0; part_of(plan, i); i++) {
        const foldcl_plan *part = part_of(plan, i);
        fcl_text_add(&text, i ? "\n/* ---- The next program ---- */\n" : "");
        if (typical_schedule(part)->launch_count)
            fcl_specialise(&part->request, typical_schedule(part), &part->traits, true, &text);
        else
            fcl_text_add(&text, "/* There is no output, so there is no kernel. */\n");
    }
    return hand_over(&text, out, capacity);
}
