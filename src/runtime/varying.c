#include "runtime/varying.h"

#include "plan/plan.h"
#include "request/resize.h"

#include <stdlib.h>
#include <string.h>

foldcl_status fcl_let_vary(foldcl_plan *plan, uint64_t row_major, foldcl_error *error)
{
    static const foldcl_binding at_zero[MAX_INPUTS];
    fcl_request general;
    memcpy(&general, &plan->request, fcl_request_size(&plan->request));
    fcl_generalise(&general);
    TRY(fcl_prepare(plan->context, &general, at_zero, &plan->general, error));
    plan->row_major = row_major;
    const int64_t longest =
        max64((int64_t)plan->scratch_size, (int64_t)plan->general->scratch_size);
    plan->scratch_size =
        (size_t)min64(longest + fcl_spare_scratch(&general, &plan->traits), plan->traits.max_alloc);
    return FOLDCL_OK;
}

static bool is_aligned(const fcl_sized *sized, int inputs)
{
    bool is = true;
    for (int i = 0; i < inputs; i++) {
        const int step = sized->variant.schedule.alignment[i];
        is = is && (!step || (sized->key.offsets[i] + sized->problem.first_in[i]) % step == 0);
    }
    return is;
}

/* `serves` tells whether the longest shape's program is the one that this shape would have. */
static foldcl_status plan_as_usual(const foldcl_plan *plan, const fcl_request *request,
                                   fcl_sized *sized, bool *serves, foldcl_error *error)
{
    const fcl_variant *longest = fcl_typical_variant(plan);
    fcl_schedule *schedule = &sized->variant.schedule;
    *serves = false;
    if (sized->key.huge)
        return FOLDCL_OK;
    fcl_normalise(request, &sized->problem);
    foldcl_status status = fcl_plan(request, &sized->problem, &longest->traits,
                                    sized->key.loose ? 0 : 16, schedule, NULL);
    if (status == FOLDCL_OK && !is_aligned(sized, request->given_count))
        status = fcl_plan(request, &sized->problem, &longest->traits, 1, schedule, NULL);
    if (status != FOLDCL_OK || (size_t)schedule->scratch_bytes > plan->scratch_size)
        return FOLDCL_OK;
    TRY(fcl_is_program_of(&longest->kernels, request, schedule, &longest->traits, serves, error));
    if (*serves)
        TRY(fcl_share_kernels(&longest->kernels, schedule, &sized->variant.kernels, error));
    *serves = *serves && !sized->variant.kernels.exceeded;
    return FOLDCL_OK;
}

static foldcl_status plan_in_general(foldcl_plan *plan, const foldcl_binding *inputs,
                                     const fcl_placement *placement, fcl_sized *sized,
                                     foldcl_error *error)
{
    const fcl_variant *model = NULL;
    TRY(fcl_plan_variant(plan->general, inputs, placement, &model, error));
    TRY(fcl_resize(&plan->general->request, plan->row_major, sized->key.shape, &sized->general,
                   error));
    fcl_normalise(&sized->general, &sized->problem);
    TRY(fcl_plan_like(&model->schedule, &sized->general, &sized->problem, &model->traits,
                      &sized->variant.schedule, error));
    return fcl_share_kernels(&model->kernels, &sized->variant.schedule, &sized->variant.kernels,
                             error);
}

static foldcl_status fill(foldcl_plan *plan, const fcl_request *request,
                          const foldcl_binding *inputs, const fcl_placement *placement,
                          fcl_sized *sized, foldcl_error *error)
{
    if (!fcl_has_results(request)) {
        memset(&sized->variant.schedule, 0, sizeof sized->variant.schedule);
        return FOLDCL_OK;
    }
    bool serves = false;
    TRY(plan_as_usual(plan, request, sized, &serves, error));
    return serves ? FOLDCL_OK : plan_in_general(plan, inputs, placement, sized, error);
}

foldcl_status fcl_take_sized(foldcl_plan *plan, const fcl_request *request,
                             const foldcl_binding *inputs, const fcl_placement *placement,
                             fcl_sized **taken, foldcl_error *error)
{
    fcl_sized *sized = atomic_exchange(&plan->latest, NULL);
    const bool is_new = !sized;
    if (is_new && !(sized = calloc(1, sizeof *sized)))
        return NO_MEMORY(error);
    unsigned char last_key[sizeof sized->key];
    memcpy(last_key, &sized->key, sizeof last_key);
    memcpy(sized->key.shape, request->shape, sizeof request->shape);
    for (int i = 0; i < request->given_count; i++)
        sized->key.offsets[i] = (uint8_t)((uint64_t)inputs[i].offset % 16);
    sized->key.loose = placement->loose_inputs;
    sized->key.huge = fcl_has_huge_buffers(plan, placement);
    foldcl_status status = FOLDCL_OK;
    if (is_new || memcmp(last_key, (const unsigned char *)&sized->key, sizeof last_key) != 0)
        status = fill(plan, request, inputs, placement, sized, error);
    if (status == FOLDCL_OK)
        *taken = sized;
    else
        free(sized);
    return status;
}

void fcl_return_sized(foldcl_plan *plan, fcl_sized *sized)
{
    if (sized)
        free(atomic_exchange(&plan->latest, sized));
}
