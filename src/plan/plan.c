#include "plan/plan.h"

#include "plan/launch.h"

#include <string.h>

foldcl_status fcl_check_types(const fcl_request *request, const fcl_traits *traits,
                              foldcl_error *error)
{
    if (traits->fp64)
        return FOLDCL_OK;
    const char *lack = "is f64, but the device has no cl_khr_fp64";
    for (int t = 0; t < fcl_tensor_count(request); t++)
        if (request->views[t].dtype == FOLDCL_F64)
            return UNSUPPORTED(error, "%s %s", fcl_label_of(&request->views[t]).text, lack);
    for (int i = 0; i < request->parameter_count; i++)
        if (request->parameter_dtypes[i] == FOLDCL_F64)
            return UNSUPPORTED(error, "the parameter %.64s %s", request->parameter_names[i], lack);
    return request->element == FOLDCL_F64 ? UNSUPPORTED(error, "map_dtype %s", lack) : FOLDCL_OK;
}

static foldcl_status check_parameters(const fcl_planner *p)
{
    const size_t bytes = fcl_parameter_bytes(p->request);
    if (bytes > fcl_parameter_budget(p->traits))
        return UNSUPPORTED(p->error,
                           "the reduction needs %zu bytes of kernel parameters, but the device "
                           "takes at most %zu%s",
                           bytes, fcl_parameter_budget(p->traits),
                           p->request->slot_count > 1 ? ": ask for fewer results in one pass" : "");
    return FOLDCL_OK;
}

foldcl_status fcl_plan(const fcl_request *request, const fcl_problem *problem,
                       const fcl_traits *traits, int alignment, fcl_schedule *schedule,
                       foldcl_error *error)
{
    memset(schedule, 0, offsetof(fcl_schedule, launches));
    int64_t bytes_each = 0;
    for (int i = 0; i < request->input_count; i++)
        bytes_each += fcl_dtype_of(request->views[i].dtype)->size;
    fcl_planner p = {
        .request = request,
        .problem = problem,
        .traits = traits,
        .policy = fcl_policy_of(traits),
        .forced = request->choices,
        .schedule = schedule,
        .recipe = &schedule->recipe,
        .error = error,
        .alignment = alignment,
        .element_bytes = fcl_dtype_of(request->views[problem->lead].dtype)->size,
        .input_bytes = request->length * request->outputs * bytes_each,
    };
    TRY(fcl_check_types(request, traits, error));
    TRY(check_parameters(&p));
    if (fcl_result_count(request) == 0)
        return FOLDCL_OK;

    p.recipe->lead = problem->lead;
    schedule->why_strategy = schedule->why_splits = "as the family always has it";
    TRY(request->family->plan(&p));
    if (schedule->scratch_bytes > traits->max_alloc)
        return UNSUPPORTED(error,
                           "the plan needs %" PRId64 " bytes of scratch, but the device's largest "
                           "allocation is %" PRId64,
                           schedule->scratch_bytes, traits->max_alloc);
    return FOLDCL_OK;
}
