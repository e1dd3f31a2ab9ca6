#include "pure.h"

#include "request/forms.h"

static pure_t pure;

static void normalise(const trial_t *trial, bool fp64)
{
    static trial_run run;
    trial_describe_reduction(trial, fp64, &run);
    expect_ok(fcl_validate(&run.reduction, false, &pure.request, &pure.error), &pure.error);
    fcl_choose_working_types(&pure.request, fp64);
    fcl_normalise(&pure.request, &pure.problem);
}

const pure_t *normalised(trial_t trial)
{
    normalise(&trial, true);
    return &pure;
}

const pure_t *planned(trial_t trial, const fcl_traits *traits, foldcl_status *status)
{
    normalise(&trial, traits->fp64);
    const int alignment = (int)((trial.padding | 16) & -(trial.padding | 16));
    const foldcl_status result =
        fcl_plan(&pure.request, &pure.problem, traits, alignment, &pure.schedule, &pure.error);
    if (status)
        *status = result;
    else
        expect_ok(result, &pure.error);
    return &pure;
}
