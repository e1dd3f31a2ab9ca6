#include "plan/plan.h"

#include "plan/launch.h"

#include <string.h>

foldcl_status fcl_check_types(const fcl_request *request, const fcl_traits *traits,
                              foldcl_error *error)
{
    if (traits->fp64)
        return FOLDCL_OK;
    const char *lack = "but the device has no cl_khr_fp64";
    for (const fcl_view *view = request->views; view < request->views + fcl_tensor_count(request);
         view++)
        if (fcl_part_of(view->dtype) == FOLDCL_F64)
            return UNSUPPORTED(error, "%s is %s, %s", fcl_label_of(view).text,
                               foldcl_dtype_name(view->dtype), lack);
    for (int i = 0; i < request->parameter_count; i++)
        if (request->parameter_dtypes[i] == FOLDCL_F64)
            return UNSUPPORTED(error, "the parameter %.64s is f64, %s", request->parameter_names[i],
                               lack);
    for (const fcl_slot *slot = request->slots; slot < request->slots + fcl_reading_slots(request);
         slot++)
        if (fcl_part_of(slot->element) == FOLDCL_F64)
            return UNSUPPORTED(error, "map_dtype is %s, %s", foldcl_dtype_name(slot->element),
                               lack);
    return FOLDCL_OK;
}

static foldcl_status check_parameters(const fcl_planner *p)
{
    const size_t bytes = fcl_parameter_bytes(p->request);
    if (bytes > fcl_parameter_budget(p->traits))
        return UNSUPPORTED(p->error,
                           "the reduction needs %zu bytes of kernel parameters, but the device "
                           "takes at most %zu%s",
                           bytes, fcl_parameter_budget(p->traits),
                           p->request->input_count > 1
                               ? ": read fewer inputs or positions, or ask for fewer results"
                           : p->request->slot_count > 1 ? ": ask for fewer results in one pass"
                                                        : "");
    return FOLDCL_OK;
}

static int64_t input_bytes(const fcl_request *request)
{
    int64_t each = 0;
    for (int i = 0; i < request->named_count + (request->bins == BINS_LABELS); i++)
        each += fcl_dtype_of(request->views[i].dtype)->size;
    return saturating_mul(request->length * request->outputs, each);
}

static foldcl_status plan(const fcl_schedule *model, const fcl_request *request,
                          const fcl_problem *problem, const fcl_traits *traits, int alignment,
                          fcl_schedule *schedule, foldcl_error *error)
{
    memset(schedule, 0, offsetof(fcl_schedule, launches));
    fcl_planner p = {
        .request = request,
        .problem = problem,
        .traits = traits,
        .policy = fcl_policy_of(traits),
        .forced = request->choices,
        .model = model,
        .schedule = schedule,
        .recipe = &schedule->recipe,
        .error = error,
        .alignment = alignment,
        .element_bytes = fcl_dtype_of(request->views[problem->lead].dtype)->size,
        .input_bytes = input_bytes(request),
    };
    TRY(fcl_check_types(request, traits, error));
    TRY(check_parameters(&p));
    if (!fcl_has_results(request))
        return FOLDCL_OK;

    p.recipe->lead = problem->lead;
    schedule->why_strategy = schedule->why_splits = "as the family always has it";
    TRY(request->family->plan(&p));
    if (model)
        schedule->recipe = model->recipe;
    if (schedule->scratch_bytes > traits->max_alloc)
        return UNSUPPORTED(error,
                           "the plan needs %" PRId64 " bytes of scratch, but the device's largest "
                           "allocation is %" PRId64,
                           schedule->scratch_bytes, traits->max_alloc);
    return FOLDCL_OK;
}

foldcl_status fcl_plan(const fcl_request *request, const fcl_problem *problem,
                       const fcl_traits *traits, int alignment, fcl_schedule *schedule,
                       foldcl_error *error)
{
    /* Strides and origins change with the shape. */
    alignment = request->general ? alignment > 0 : alignment;
    return plan(NULL, request, problem, traits, alignment, schedule, error);
}

foldcl_status fcl_plan_like(const fcl_schedule *model, const fcl_request *request,
                            const fcl_problem *problem, const fcl_traits *traits,
                            fcl_schedule *schedule, foldcl_error *error)
{
    return plan(model, request, problem, traits, 1, schedule, error);
}

int64_t fcl_spare_scratch(const fcl_request *request, const fcl_traits *traits)
{
    int64_t span = 0;
    for (int i = 0; i < request->given_count; i++)
        span = max64(span, fcl_view_span(&request->views[i]));
    const int64_t results = fcl_result_count(request) * request->family->scratch_per_result;
    return fcl_scratch_for(min64(span, input_bytes(request)), traits) +
           min64(results, MAX_ELEMENTS);
}
