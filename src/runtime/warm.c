#include "runtime/warm.h"

#include "runtime/enqueue.h"

#include <stdlib.h>
#include <string.h>

foldcl_status fcl_stock_pool(const foldcl_plan *plan, cl_command_queue queue, foldcl_error *error)
{
    fcl_pool *pool = plan->context->pool;
    fcl_loan scratch = {0}, table = {0};
    foldcl_status status = FOLDCL_OK;
    if (plan->scratch_size)
        status = fcl_pool_borrow(pool, queue, plan->scratch_size, true, &scratch, error);
    if (status == FOLDCL_OK && plan->traits.nvidia)
        fcl_pool_tickets(pool, &scratch);
    const bool has_table = plan->request.rank > INLINE_AXES || plan->request.q_count;
    if (status == FOLDCL_OK && plan->general && has_table)
        status = fcl_pool_borrow(pool, queue, TABLE_BYTES, true, &table, error);
    fcl_pool_return(pool, &scratch, NULL);
    fcl_pool_return(pool, &table, NULL);
    return status;
}

static bool launches(const fcl_schedule *schedule, const char *kernel)
{
    for (int i = 0; i < schedule->launch_count; i++)
        if (strcmp(schedule->launches[i].kernel, kernel) == 0)
            return true;
    return false;
}

/* A shorter shape may launch the rest, in groups like those of the first. */
static foldcl_status add_other_kernels(const fcl_kernels *held, fcl_schedule *schedule,
                                       foldcl_error *error)
{
    fcl_kernel_list all;
    TRY(fcl_list_kernels(held, &all, error));
    for (int i = 0; i < all.count && schedule->launch_count < MAX_LAUNCHES; i++) {
        if (launches(schedule, all.name[i]))
            continue;
        fcl_launch *launch = &schedule->launches[schedule->launch_count++];
        *launch = schedule->launches[0];
        launch->kernel = all.name[i];
        launch->batches = launch->splits = 1;
        launch->group_size = (int)min64(launch->group_size, all.max_group);
    }
    return FOLDCL_OK;
}

/* Grids keep their size, since POCL compiles for that too. */
static void make_idle(fcl_schedule *schedule)
{
    schedule->takes_tickets = false;
    schedule->loop.turns = 1;
    for (size_t i = 0; i < COUNT_OF(schedule->geometry.source); i++) {
        schedule->geometry.source[i].lowest = 0;
        schedule->geometry.source[i].last = -1;
    }
    for (fcl_launch *l = schedule->launches; l < schedule->launches + schedule->launch_count; l++) {
        l->batches = min64(l->batches, l->most_batches);
        l->splits = min64(l->splits, l->most_splits);
        l->grid.rounds = 0;
        l->grid.splits = 1;
        l->grid.tiles_per_split = 0;
    }
}

/* Scratch stands in for every tensor. */
static foldcl_status run_idle(const foldcl_plan *plan, const fcl_variant *variant,
                              cl_command_queue queue, foldcl_error *error)
{
    fcl_pool *pool = plan->context->pool;
    fcl_loan loan = {0};
    const size_t size = (size_t)max64(variant->schedule.scratch_bytes, 1);
    TRY(fcl_pool_borrow(pool, queue, size, true, &loan, error));
    fcl_call call = {.idle = true};
    for (int t = 0; t < fcl_tensor_count(&plan->request); t++)
        call.bindings[t].buffer = loan.buffer;
    cl_event done = NULL;
    const foldcl_submit submit = {queue, .event = &done, .scratch = loan.buffer};
    foldcl_status status = fcl_enqueue_variant(plan, variant, &call, &submit, error);
    if (status == FOLDCL_OK)
        status = fcl_check_cl(clWaitForEvents(1, &done), "clWaitForEvents", error);
    else
        clFinish(queue);
    if (done)
        clReleaseEvent(done);
    fcl_pool_return(pool, &loan, NULL);
    return status;
}

static foldcl_status warm_program(const foldcl_plan *plan, bool whole, cl_command_queue queue,
                                  foldcl_error *error)
{
    const fcl_variant *typical = fcl_typical_variant(plan);
    if (typical->schedule.launch_count == 0)
        return FOLDCL_OK;
    fcl_variant *idle = malloc(sizeof *idle);
    if (!idle)
        return NO_MEMORY(error);
    *idle = *typical;
    foldcl_status status =
        whole ? add_other_kernels(&typical->kernels, &idle->schedule, error) : FOLDCL_OK;
    make_idle(&idle->schedule);
    if (status == FOLDCL_OK)
        status = fcl_share_kernels(&typical->kernels, &idle->schedule, &idle->kernels, error);
    if (status == FOLDCL_OK)
        status = run_idle(plan, idle, queue, error);
    free(idle);
    return status;
}

foldcl_status fcl_warm(const foldcl_plan *plan, cl_command_queue queue, foldcl_error *error)
{
    TRY(fcl_stock_pool(plan, queue, error));
    TRY(warm_program(plan, plan->general != NULL, queue, error));
    return plan->general ? warm_program(plan->general, true, queue, error) : FOLDCL_OK;
}
