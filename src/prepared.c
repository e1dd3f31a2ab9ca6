#include "prepared.h"

#include "code.h"
#include "explain.h"

#include <stdlib.h>
#include <string.h>

static const int alignment_of[STARTS] = {16, 1, 0};

static void destroy_variant(fcl_variant *variant)
{
    if (variant && variant->table)
        clReleaseMemObject(variant->table);
    free(variant);
}

/* The largest group that all of a variant's launches may have, or 0 if they fit. */
static int exceeded_limit(const fcl_variant *variant)
{
    for (int i = 0; i < variant->schedule.launch_count; i++) {
        const fcl_launch *launch = &variant->schedule.launches[i];
        if (launch->group_size > variant->program->max_group[launch->kernel])
            return variant->program->max_group[launch->kernel];
    }
    return 0;
}

/* A built kernel may allow smaller groups than its device: then plan again. */
static foldcl_status fill_variant(const foldcl_plan *plan, const fcl_problem *problem,
                                  fcl_start start, fcl_variant *variant, foldcl_error *error)
{
    foldcl_context *context = plan->context;
    fcl_schedule *schedule = &variant->schedule;
    fcl_traits traits = plan->traits;
    do {
        TRY(fcl_plan(&plan->request, problem, &traits, alignment_of[start], schedule, error));
        if (schedule->launch_count == 0)
            return FOLDCL_OK;
        TRY(fcl_program_get(context, &plan->request, schedule, &traits, &variant->program, error));
    } while ((traits.max_group = exceeded_limit(variant)));

    if (context->log)
        fcl_log(context, FOLDCL_LOG_INFO, "plan: %s", fcl_summarise(&plan->request, schedule).text);
    if (schedule->table_words == 0)
        return FOLDCL_OK;
    cl_int code = CL_SUCCESS;
    variant->table =
        clCreateBuffer(context->cl, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                       (size_t)schedule->table_words * sizeof(int64_t), schedule->table, &code);
    TRY(fcl_check_cl(code, "clCreateBuffer", error));
    fcl_count(context, &context->stats.device_allocations);
    return FOLDCL_OK;
}

static bool needs_alignment(const foldcl_plan *plan)
{
    int any = 0;
    for (int i = 0; i < FOLDCL_MAX_INPUTS; i++)
        any |= plan->alignment[i];
    return any;
}

static fcl_start start_at(const foldcl_plan *plan, const foldcl_binding *inputs,
                          bool buffers_aligned)
{
    if (!buffers_aligned && needs_alignment(plan))
        return START_ANY_ADDRESS;
    for (int i = 0; i < plan->request.input_count; i++)
        if (plan->alignment[i] &&
            ((uint64_t)inputs[i].offset + (uint64_t)plan->origin[i]) % (uint64_t)plan->alignment[i])
            return START_ANY_OFFSET;
    return START_ALIGNED;
}

foldcl_status fcl_plan_variant(foldcl_plan *plan, const foldcl_binding *inputs,
                               bool buffers_aligned, const fcl_variant **variant,
                               foldcl_error *error)
{
    const fcl_start start = start_at(plan, inputs, buffers_aligned);
    if ((*variant = atomic_load(&plan->variants[start])))
        return FOLDCL_OK;

    fcl_problem *problem = malloc(sizeof *problem);
    fcl_variant *made = calloc(1, sizeof *made), *none = NULL;
    if (problem)
        fcl_normalise(&plan->request, problem);
    const foldcl_status status =
        problem && made ? fill_variant(plan, problem, start, made, error) : NO_MEMORY(error);
    /* Another thread may have got there first. */
    if (status != FOLDCL_OK || !atomic_compare_exchange_strong(&plan->variants[start], &none, made))
        destroy_variant(made);
    free(problem);
    *variant = atomic_load(&plan->variants[start]);
    return status;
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

static foldcl_status create(foldcl_context *context, const fcl_request *request,
                            const foldcl_binding *inputs, foldcl_plan **created,
                            foldcl_error *error)
{
    foldcl_plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return NO_MEMORY(error);
    plan->context = context;
    atomic_init(&plan->references, 1);
    memcpy(&plan->request, request, fcl_request_size(request));
    plan->hash = fcl_hash(request, fcl_request_size(request), 0);
    plan->traits = fcl_context_traits(context);

    const fcl_variant *variant = NULL;
    foldcl_status status = survey(plan, error);
    if (status == FOLDCL_OK)
        status = fcl_plan_variant(plan, inputs, true, &variant, error);
    if (status != FOLDCL_OK) {
        foldcl_plan_destroy(plan);
        return status;
    }
    plan->typical = start_at(plan, inputs, true);
    plan->scratch_size =
        (size_t)max64((int64_t)plan->scratch_size, variant->schedule.scratch_bytes);
    *created = plan;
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
    foldcl_binding inputs[FOLDCL_MAX_INPUTS] = {{0}};
    for (int i = 0; i < request.input_count; i++)
        inputs[i].offset = fcl_tensor_of(reduction, &request.views[i])->offset;
    TRY(create(context, &request, inputs, plan, error));
    fcl_read_parameters(reduction, (*plan)->parameters);
    return FOLDCL_OK;
}

void foldcl_plan_destroy(foldcl_plan *plan)
{
    if (!plan || atomic_fetch_sub(&plan->references, 1) > 1)
        return;
    for (int start = 0; start < STARTS; start++)
        destroy_variant(atomic_load(&plan->variants[start]));
    free(plan);
}

size_t foldcl_plan_scratch_size(const foldcl_plan *plan)
{
    return plan ? plan->scratch_size : 0;
}

/* Moves the plans before place `at` back by one, and puts `plan` first. */
static void put_first(foldcl_context *context, foldcl_plan *plan, int at)
{
    atomic_fetch_add(&plan->references, 1);
    for (; at > 0; at--)
        context->recent[at] = context->recent[at - 1];
    context->recent[0] = plan;
}

foldcl_status fcl_plan_for(foldcl_context *context, const fcl_request *request,
                           const foldcl_binding *inputs, foldcl_plan **plan, foldcl_error *error)
{
    const size_t size = fcl_request_size(request);
    const uint64_t hash = fcl_hash(request, size, 0);
    *plan = NULL;
    fcl_lock(context->mutex);
    for (int i = 0; !*plan && i < RECENT_PLANS && context->recent[i]; i++) {
        foldcl_plan *known = context->recent[i];
        if (known->hash == hash && memcmp(&known->request, request, size) == 0)
            put_first(context, *plan = known, i);
    }
    fcl_unlock(context->mutex);
    if (*plan) {
        fcl_log(context, FOLDCL_LOG_DEBUG, "plan: memory cache hit");
        return FOLDCL_OK;
    }

    TRY(create(context, request, inputs, plan, error));
    fcl_lock(context->mutex);
    foldcl_plan *oldest = context->recent[RECENT_PLANS - 1];
    put_first(context, *plan, RECENT_PLANS - 1);
    fcl_unlock(context->mutex);
    foldcl_plan_destroy(oldest);
    return FOLDCL_OK;
}

void fcl_forget_plans(foldcl_context *context)
{
    foldcl_plan *plans[RECENT_PLANS];
    fcl_lock(context->mutex);
    memcpy(plans, context->recent, sizeof plans);
    memset(context->recent, 0, sizeof plans);
    fcl_unlock(context->mutex);
    for (int i = 0; i < RECENT_PLANS; i++)
        foldcl_plan_destroy(plans[i]);
}
