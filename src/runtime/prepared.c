#include "runtime/prepared.h"

#include "plan/explain.h"
#include "plan/plan.h"
#include "request/bins.h"

#include <stdlib.h>
#include <string.h>

static const int alignment_of[STARTS] = {16, 1, 0};

static void destroy_variant(fcl_variant *variant)
{
    if (!variant)
        return;
    if (variant->table)
        clReleaseMemObject(variant->table);
    fcl_release_kernels(&variant->kernels);
    free(variant);
}

/* A built kernel may allow smaller groups than its device: then plan again. */
static foldcl_status fill_variant(const foldcl_plan *plan, const fcl_problem *problem,
                                  fcl_start start, bool huge, fcl_variant *variant,
                                  foldcl_error *error)
{
    foldcl_context *context = plan->context;
    fcl_schedule *schedule = &variant->schedule;
    fcl_traits *traits = &variant->traits;
    *traits = plan->traits;
    traits->huge_buffers = huge;
    for (int allowed = traits->max_group; allowed;) {
        traits->max_group = allowed;
        TRY(fcl_plan(&plan->request, problem, traits, alignment_of[start], schedule, error));
        if (schedule->launch_count == 0)
            return FOLDCL_OK;
        TRY(fcl_kernels_for(context->programs, &plan->request, schedule, traits, &variant->kernels,
                            error));
        allowed = variant->kernels.exceeded;
        if (!plan->request.general)
            continue;
        /* Another shape may launch any of its kernels. */
        fcl_kernel_list all;
        TRY(fcl_list_kernels(&variant->kernels, &all, error));
        allowed = all.max_group < traits->max_group ? all.max_group : 0;
    }

    if (context->log.write)
        fcl_log(&context->log, FOLDCL_LOG_INFO, "plan: %s",
                fcl_summarise(&plan->request, schedule).text);
    if (schedule->table_words == 0)
        return FOLDCL_OK;
    return fcl_upload(context->pool, (size_t)schedule->table_words * sizeof(int64_t),
                      schedule->table, &variant->table, error);
}

static bool needs_alignment(const foldcl_plan *plan)
{
    int any = 0;
    for (int i = 0; i < MAX_INPUTS; i++)
        any |= plan->alignment[i];
    return any;
}

static fcl_start start_at(const foldcl_plan *plan, const foldcl_binding *inputs, bool loose_buffers)
{
    if (loose_buffers && needs_alignment(plan))
        return START_ANY_ADDRESS;
    for (int i = 0; i < plan->request.input_count; i++)
        if (plan->alignment[i] &&
            ((uint64_t)inputs[i].offset + (uint64_t)plan->origin[i]) % (uint64_t)plan->alignment[i])
            return START_ANY_OFFSET;
    return START_ALIGNED;
}

bool fcl_has_huge_buffers(const foldcl_plan *plan, const fcl_placement *placement)
{
    const uint32_t usual = plan->traits.quirks.usual_buffer_bytes;
    return usual && placement->largest > usual;
}

foldcl_status fcl_plan_variant(foldcl_plan *plan, const foldcl_binding *inputs,
                               const fcl_placement *placement, const fcl_variant **variant,
                               foldcl_error *error)
{
    const fcl_start start = start_at(plan, inputs, placement->loose_inputs);
    const bool huge = fcl_has_huge_buffers(plan, placement);
    _Atomic(fcl_variant *) *kept = &plan->variants[huge][start];
    if ((*variant = atomic_load(kept)))
        return FOLDCL_OK;

    fcl_problem *problem = malloc(sizeof *problem);
    fcl_variant *made = calloc(1, sizeof *made), *none = NULL;
    if (problem)
        fcl_normalise(&plan->request, problem);
    const foldcl_status status =
        problem && made ? fill_variant(plan, problem, start, huge, made, error) : NO_MEMORY(error);
    /* Another thread may have got there first. */
    if (status != FOLDCL_OK || !atomic_compare_exchange_strong(kept, &none, made))
        destroy_variant(made);
    free(problem);
    *variant = atomic_load(kept);
    return status;
}

const fcl_variant *fcl_typical_variant(const foldcl_plan *plan)
{
    /* Older compilers take no pointer to const in atomic_load. */
    return atomic_load(&((foldcl_plan *)plan)->variants[0][plan->typical]);
}

/* Plans every start without building, to learn what they need. */
static foldcl_status survey(foldcl_plan *plan, foldcl_error *error)
{
    struct {
        fcl_problem problem;
        fcl_schedule schedule;
    } *work = malloc(sizeof *work);
    if (!work)
        return NO_MEMORY(error);
    fcl_normalise(&plan->request, &work->problem);
    memcpy(plan->origin, work->problem.first_in, sizeof plan->origin);
    foldcl_status status = FOLDCL_OK;
    for (int start = 0; start < STARTS && (start == 0 || needs_alignment(plan)); start++) {
        status = fcl_plan(&plan->request, &work->problem, &plan->traits, alignment_of[start],
                          &work->schedule, error);
        if (status != FOLDCL_OK)
            break;
        if (start == START_ALIGNED)
            memcpy(plan->alignment, work->schedule.alignment, sizeof plan->alignment);
        plan->scratch_size =
            (size_t)max64((int64_t)plan->scratch_size, work->schedule.scratch_bytes);
    }
    free(work);
    return status;
}

foldcl_plan *fcl_new_plan(foldcl_context *context, const fcl_request *request)
{
    foldcl_plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return NULL;
    plan->context = context;
    atomic_init(&plan->references, 1);
    memcpy(&plan->request, request, fcl_request_size(request));
    plan->traits = fcl_context_traits(context);
    if (fcl_keep_edges(&plan->request, &plan->edges))
        return plan;
    free(plan);
    return NULL;
}

static foldcl_status upload_constants(foldcl_plan *plan, foldcl_error *error)
{
    const fcl_request *request = &plan->request;
    void *constants = NULL;
    size_t bytes = 0;
    if (request->family->constants)
        TRY(request->family->constants(request, &plan->traits, &constants, &bytes, error));
    if (!constants)
        return FOLDCL_OK;
    const foldcl_status status =
        fcl_upload(plan->context->pool, bytes, constants, &plan->constants, error);
    free(constants);
    return status;
}

foldcl_status fcl_prepare(foldcl_context *context, const fcl_request *request,
                          const foldcl_binding *inputs, foldcl_plan **created, foldcl_error *error)
{
    foldcl_plan *plan = fcl_new_plan(context, request);
    if (!plan)
        return NO_MEMORY(error);
    const fcl_variant *variant = NULL;
    foldcl_status status = survey(plan, error);
    if (status == FOLDCL_OK)
        status = upload_constants(plan, error);
    if (status == FOLDCL_OK)
        status = fcl_plan_variant(plan, inputs, &(fcl_placement){0}, &variant, error);
    if (status != FOLDCL_OK) {
        fcl_release(plan);
        return status;
    }
    plan->typical = start_at(plan, inputs, false);
    plan->scratch_size =
        (size_t)max64((int64_t)plan->scratch_size, variant->schedule.scratch_bytes);
    *created = plan;
    return FOLDCL_OK;
}

static void destroy(foldcl_plan *plan)
{
    if (!plan)
        return;
    for (int i = 0; i < 2 * STARTS; i++)
        destroy_variant(atomic_load(&plan->variants[i / STARTS][i % STARTS]));
    if (plan->constants)
        clReleaseMemObject(plan->constants);
    free(plan->edges);
    free(plan);
}

static bool drops_last_reference(foldcl_plan *plan)
{
    return plan && atomic_fetch_sub(&plan->references, 1) == 1;
}

static void destroy_with_general(foldcl_plan *plan)
{
    free(atomic_load(&plan->latest));
    destroy(plan->general);
    destroy(plan);
}

void fcl_release(foldcl_plan *plan)
{
    if (!drops_last_reference(plan))
        return;
    for (int i = 0; i < plan->part_count; i++)
        if (drops_last_reference(plan->parts[i]))
            destroy_with_general(plan->parts[i]);
    destroy_with_general(plan);
}
