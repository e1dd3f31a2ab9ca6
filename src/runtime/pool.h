/* Device buffers that calls borrow, for scratch and for staging host data. Any thread may use
 * a pool, and a loan belongs to the call that took it. */
#ifndef FCL_POOL_H
#define FCL_POOL_H

#include "runtime/driver.h"

typedef struct fcl_pool fcl_pool;

/* `largest` is the device's largest allocation. NULL if memory ran out. */
fcl_pool *fcl_pool_create(const fcl_driver *driver, int64_t largest);

/* Both release every buffer, so nothing may be on loan. Only the first takes NULL. */
void fcl_pool_destroy(fcl_pool *pool);
void fcl_pool_empty(fcl_pool *pool);

/* Sets the fields that are the pool's. */
void fcl_pool_count(fcl_pool *pool, foldcl_stats *stats);

typedef struct {
    cl_mem buffer;
    cl_event after;           /* if not NULL, work on the buffer must wait for this */
    struct fcl_pooled *entry; /* NULL if the pool had no room for the buffer */
    bool gated;
} fcl_loan;

/* A buffer that is counted but not pooled, for the caller to release. With `host`, a read-only one
 * on that memory. */
foldcl_status fcl_allocate(fcl_pool *pool, size_t size, void *host, cl_mem *buffer,
                           foldcl_error *error);

/* The same, with a read-only copy of `data`. */
foldcl_status fcl_upload(fcl_pool *pool, size_t size, void *data, cl_mem *buffer,
                         foldcl_error *error);

/* Lends a buffer for work on `queue`. It never waits. Work is `gated` if it waits for events, which
 * may fail or never come. */
foldcl_status fcl_pool_borrow(fcl_pool *pool, cl_command_queue queue, size_t size, bool gated,
                              fcl_loan *loan, foldcl_error *error);

/* TICKETS zeroed words that go with the buffer, which their user leaves zeroed,
 * or NULL if there can be none. One who may not have must drop them. */
cl_mem fcl_pool_tickets(fcl_pool *pool, const fcl_loan *loan);
void fcl_pool_drop_tickets(const fcl_loan *loan);

/* Call once the work is enqueued. `last_use` is its last event if the queue is
 * out-of-order, and otherwise NULL. An all-zero loan is ignored. */
void fcl_pool_return(fcl_pool *pool, fcl_loan *loan, cl_event last_use);

#endif
