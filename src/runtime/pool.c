#include "runtime/pool.h"

#include "base/os.h"
#include "plan/schedule.h"

#include <stdlib.h>

#define POOL_SIZE 64

/* With this many buffers in flight on an out-of-order queue, calls start to
 * queue up behind each other rather than allocate more. Gated work does not count. */
#define MOST_IN_FLIGHT 16

/* Work on an in-order queue needs no event: the queue itself keeps the next user behind it. */
typedef struct fcl_pooled {
    cl_mem buffer;
    size_t size;
    cl_mem tickets;         /* or NULL */
    cl_command_queue queue; /* of its last use; retained */
    cl_event last_use;      /* if that queue is out-of-order */
    uint64_t stamp;
    bool lent, gated; /* the second as in its last loan */
} fcl_pooled;

struct fcl_pool {
    fcl_driver driver;
    int64_t largest;
    fcl_mutex *mutex; /* guards all below, and is never held for long */
    fcl_pooled entries[POOL_SIZE];
    uint64_t clock, allocations;
};

fcl_pool *fcl_pool_create(const fcl_driver *driver, int64_t largest)
{
    fcl_pool *pool = calloc(1, sizeof *pool);
    if (!pool || !(pool->mutex = fcl_mutex_create())) {
        free(pool);
        return NULL;
    }
    pool->driver = *driver;
    pool->largest = largest;
    return pool;
}

static void count_allocation(fcl_pool *pool)
{
    fcl_lock(pool->mutex);
    pool->allocations++;
    fcl_unlock(pool->mutex);
}

void fcl_pool_count(fcl_pool *pool, foldcl_stats *stats)
{
    fcl_lock(pool->mutex);
    stats->device_allocations = pool->allocations;
    stats->pooled_bytes = 0;
    for (int i = 0; i < POOL_SIZE; i++)
        stats->pooled_bytes += pool->entries[i].size;
    fcl_unlock(pool->mutex);
}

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
    return entry->last_use && fcl_progress(entry->last_use) > CL_COMPLETE;
}

/* The smallest buffer of this queue that is large enough and free, or else the one longest in
 * flight if there are many. Gated work never queues up so: if it failed, the buffer would look free
 * while the work before it still ran. */
static fcl_pooled *find_reusable(fcl_pool *pool, cl_command_queue queue, size_t size, bool gated,
                                 bool *pending)
{
    fcl_pooled *best = NULL, *oldest = NULL;
    int in_flight = 0;
    for (fcl_pooled *e = pool->entries; e < pool->entries + POOL_SIZE; e++) {
        if (e->queue != queue || e->lent || e->size < size)
            continue;
        if (!is_pending(e)) {
            best = !best || e->size < best->size ? e : best;
            continue;
        }
        if (gated || e->gated)
            continue;
        in_flight++;
        oldest = !oldest || e->stamp < oldest->stamp ? e : oldest;
    }
    *pending = !best && in_flight >= MOST_IN_FLIGHT;
    return *pending ? oldest : best;
}

/* A place for a new buffer: that of one it outgrows, an empty one, or the least
 * recently used. OpenCL keeps a released buffer until its work is done. */
static fcl_pooled *find_place(fcl_pool *pool, cl_command_queue queue, size_t size)
{
    fcl_pooled *place = NULL;
    for (fcl_pooled *e = pool->entries; e < pool->entries + POOL_SIZE; e++) {
        if (e->lent)
            continue;
        if (e->queue == queue && e->size < size)
            return e;
        place = !place || e->stamp < place->stamp ? e : place;
    }
    return place;
}

foldcl_status fcl_allocate(fcl_pool *pool, size_t size, void *host, cl_mem *buffer,
                           foldcl_error *error)
{
    cl_int code = CL_SUCCESS;
    *buffer = clCreateBuffer(pool->driver.cl,
                             host ? CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR : CL_MEM_READ_WRITE,
                             size, host, &code);
    TRY(fcl_check_cl(code, "clCreateBuffer", error));
    if (!host) {
        count_allocation(pool);
        fcl_log(&pool->driver.log, FOLDCL_LOG_DEBUG, "allocated %zu bytes on the device", size);
    }
    return FOLDCL_OK;
}

foldcl_status fcl_upload(fcl_pool *pool, size_t size, void *data, cl_mem *buffer,
                         foldcl_error *error)
{
    cl_int code = CL_SUCCESS;
    *buffer =
        clCreateBuffer(pool->driver.cl, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, size, data, &code);
    TRY(fcl_check_cl(code, "clCreateBuffer", error));
    count_allocation(pool);
    return FOLDCL_OK;
}

foldcl_status fcl_pool_borrow(fcl_pool *pool, cl_command_queue queue, size_t size, bool gated,
                              fcl_loan *loan, foldcl_error *error)
{
    bool pending = false;
    fcl_pooled evicted = {0};
    fcl_lock(pool->mutex);
    fcl_pooled *entry = find_reusable(pool, queue, size, gated, &pending);
    const bool reused = entry != NULL;
    if (!reused && (entry = find_place(pool, queue, size))) {
        evicted = *entry;
        *entry = (fcl_pooled){0};
    }
    if (entry) {
        entry->lent = true;
        entry->stamp = ++pool->clock;
    }
    *loan = (fcl_loan){reused ? entry->buffer : NULL, reused && pending ? entry->last_use : NULL,
                       entry, gated};
    fcl_unlock(pool->mutex);
    if (reused)
        return FOLDCL_OK;

    release(&evicted);
    /* Small buffers grow in doublings, so that changing shapes soon stop allocating. */
    if (size < 4 << 20)
        size = (size_t)clamp64(ceil_pow2((int64_t)size), 4096, max64(pool->largest, (int64_t)size));
    fcl_pooled made = {.lent = true, .size = size};
    foldcl_status status = fcl_allocate(pool, size, NULL, &made.buffer, error);
    if (status == FOLDCL_OK && entry) {
        status = fcl_check_cl(clRetainCommandQueue(queue), "clRetainCommandQueue", error);
        made.queue = status == FOLDCL_OK ? queue : NULL;
    }
    if (status != FOLDCL_OK)
        release(&made);
    *loan = (fcl_loan){made.buffer, NULL, status == FOLDCL_OK ? entry : NULL, gated};

    fcl_lock(pool->mutex);
    made.stamp = status == FOLDCL_OK ? ++pool->clock : 0;
    if (entry)
        *entry = made;
    fcl_unlock(pool->mutex);
    return status;
}

cl_mem fcl_pool_tickets(fcl_pool *pool, const fcl_loan *loan)
{
    fcl_pooled *entry = loan->entry;
    if (entry && !entry->tickets) {
        uint32_t zeros[TICKETS] = {0};
        entry->tickets = clCreateBuffer(pool->driver.cl, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                        sizeof zeros, zeros, NULL);
        count_allocation(pool);
    }
    return entry ? entry->tickets : NULL;
}

void fcl_pool_drop_tickets(const fcl_loan *loan)
{
    clReleaseMemObject(loan->entry->tickets);
    loan->entry->tickets = NULL;
}

void fcl_pool_return(fcl_pool *pool, fcl_loan *loan, cl_event last_use)
{
    fcl_pooled *entry = loan->entry;
    fcl_pooled stale = {.buffer = entry ? NULL : loan->buffer};
    if (entry) {
        const bool tracked = !last_use || clRetainEvent(last_use) == CL_SUCCESS;
        fcl_lock(pool->mutex);
        entry->lent = false;
        if (!tracked) {
            stale = *entry;
            *entry = (fcl_pooled){0};
        } else if (last_use) {
            stale.last_use = entry->last_use;
            entry->last_use = last_use;
            entry->gated = loan->gated;
        }
        fcl_unlock(pool->mutex);
    }
    release(&stale);
    *loan = (fcl_loan){0};
}

void fcl_pool_empty(fcl_pool *pool)
{
    for (int i = 0; i < POOL_SIZE; i++)
        release(&pool->entries[i]);
}

void fcl_pool_destroy(fcl_pool *pool)
{
    if (!pool)
        return;
    fcl_pool_empty(pool);
    fcl_mutex_destroy(pool->mutex);
    free(pool);
}
