#include "pool.h"

#include "plan.h"

/* With this many buffers in flight on an out-of-order queue, calls start to
 * queue up behind each other rather than allocate more. */
#define MOST_IN_FLIGHT 16

static void release(fcl_pooled *entry)
{
    if (entry->last_use)
        clReleaseEvent(entry->last_use);
    if (entry->buffer)
        clReleaseMemObject(entry->buffer);
    if (entry->tickets)
        clReleaseMemObject(entry->tickets);
    if (entry->queue)
        clReleaseCommandQueue(entry->queue);
    *entry = (fcl_pooled){0};
}

static bool is_pending(const fcl_pooled *entry)
{
    cl_int state = CL_COMPLETE;
    return entry->last_use && (clGetEventInfo(entry->last_use, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                              sizeof state, &state, NULL) != CL_SUCCESS ||
                               state > CL_COMPLETE);
}

/* The smallest buffer of this queue that is large enough and free, or else the
 * one longest in flight if there are many. */
static fcl_pooled *find_reusable(foldcl_context *context, cl_command_queue queue, size_t size,
                                 bool *pending)
{
    fcl_pooled *best = NULL, *oldest = NULL;
    int in_flight = 0;
    for (fcl_pooled *e = context->pool; e < context->pool + POOL_SIZE; e++) {
        if (e->queue != queue || e->lent || e->size < size)
            continue;
        if (!is_pending(e)) {
            best = !best || e->size < best->size ? e : best;
            continue;
        }
        in_flight++;
        oldest = !oldest || e->stamp < oldest->stamp ? e : oldest;
    }
    *pending = !best && in_flight >= MOST_IN_FLIGHT;
    return *pending ? oldest : best;
}

/* A place for a new buffer: that of one it outgrows, an empty one, or the least
 * recently used. OpenCL keeps a released buffer until its work is done. */
static fcl_pooled *find_place(foldcl_context *context, cl_command_queue queue, size_t size)
{
    fcl_pooled *place = NULL;
    for (fcl_pooled *e = context->pool; e < context->pool + POOL_SIZE; e++) {
        if (e->lent)
            continue;
        if (e->queue == queue && e->size < size)
            return e;
        place = !place || e->stamp < place->stamp ? e : place;
    }
    return place;
}

foldcl_status fcl_allocate(foldcl_context *context, size_t size, void *host, cl_mem *buffer,
                           foldcl_error *error)
{
    cl_int code = CL_SUCCESS;
    *buffer = clCreateBuffer(context->cl,
                             host ? CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR : CL_MEM_READ_WRITE,
                             size, host, &code);
    TRY(fcl_check_cl(code, "clCreateBuffer", error));
    if (!host) {
        fcl_count(context, &context->stats.device_allocations);
        fcl_log(context, FOLDCL_LOG_DEBUG, "allocated %zu bytes on the device", size);
    }
    return FOLDCL_OK;
}

foldcl_status fcl_pool_borrow(foldcl_context *context, cl_command_queue queue, size_t size,
                              fcl_loan *loan, foldcl_error *error)
{
    bool pending = false;
    fcl_pooled evicted = {0};
    fcl_lock(context->mutex);
    fcl_pooled *entry = find_reusable(context, queue, size, &pending);
    const bool reused = entry != NULL;
    if (!reused && (entry = find_place(context, queue, size))) {
        evicted = *entry;
        *entry = (fcl_pooled){0};
    }
    if (entry) {
        entry->lent = true;
        entry->stamp = ++context->clock;
    }
    *loan = (fcl_loan){reused ? entry->buffer : NULL, reused && pending ? entry->last_use : NULL,
                       entry};
    const int64_t largest = context->traits.max_alloc;
    fcl_unlock(context->mutex);
    if (reused)
        return FOLDCL_OK;

    release(&evicted);
    /* Small buffers grow in doublings, so that changing shapes soon stop allocating. */
    if (size < 4 << 20)
        size = (size_t)clamp64(ceil_pow2((int64_t)size), 4096, max64(largest, (int64_t)size));
    fcl_pooled made = {.lent = true, .size = size};
    foldcl_status status = fcl_allocate(context, size, NULL, &made.buffer, error);
    if (status == FOLDCL_OK && entry) {
        status = fcl_check_cl(clRetainCommandQueue(queue), "clRetainCommandQueue", error);
        made.queue = status == FOLDCL_OK ? queue : NULL;
    }
    if (status != FOLDCL_OK)
        release(&made);
    *loan = (fcl_loan){made.buffer, NULL, status == FOLDCL_OK ? entry : NULL};

    fcl_lock(context->mutex);
    made.stamp = status == FOLDCL_OK ? ++context->clock : 0;
    if (entry)
        *entry = made;
    fcl_unlock(context->mutex);
    return status;
}

cl_mem fcl_pool_tickets(foldcl_context *context, const fcl_loan *loan)
{
    fcl_pooled *entry = loan->entry;
    if (entry && !entry->tickets) {
        uint32_t zeros[TICKETS] = {0};
        entry->tickets = clCreateBuffer(context->cl, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                        sizeof zeros, zeros, NULL);
        fcl_count(context, &context->stats.device_allocations);
    }
    return entry ? entry->tickets : NULL;
}

void fcl_pool_drop_tickets(const fcl_loan *loan)
{
    clReleaseMemObject(loan->entry->tickets);
    loan->entry->tickets = NULL;
}

void fcl_pool_return(foldcl_context *context, fcl_loan *loan, cl_event last_use)
{
    fcl_pooled *entry = loan->entry;
    fcl_pooled stale = {.buffer = entry ? NULL : loan->buffer};
    if (entry) {
        const bool tracked = !last_use || clRetainEvent(last_use) == CL_SUCCESS;
        fcl_lock(context->mutex);
        entry->lent = false;
        if (!tracked) {
            stale = *entry;
            *entry = (fcl_pooled){0};
        } else if (last_use) {
            stale.last_use = entry->last_use;
            entry->last_use = last_use;
        }
        fcl_unlock(context->mutex);
    }
    release(&stale);
    *loan = (fcl_loan){0};
}

void fcl_pool_destroy(foldcl_context *context)
{
    for (int i = 0; i < POOL_SIZE; i++)
        release(&context->pool[i]);
}
