/* Device buffers that calls borrow, for scratch and for staging host data. */
#ifndef FCL_POOL_H
#define FCL_POOL_H

#include "context.h"

typedef struct {
    cl_mem buffer;
    cl_event after;    /* if not NULL, work on the buffer must wait for this */
    fcl_pooled *entry; /* NULL if the pool had no room for the buffer */
} fcl_loan;

/* A buffer of no pool, for the caller to release. With `host`, a read-only one on that memory. */
foldcl_status fcl_allocate(foldcl_context *context, size_t size, void *host, cl_mem *buffer,
                           foldcl_error *error);

/* Lends a buffer for work on `queue`. It never waits. */
foldcl_status fcl_pool_borrow(foldcl_context *context, cl_command_queue queue, size_t size,
                              fcl_loan *loan, foldcl_error *error);

/* TICKETS zeroed words that go with the buffer, which their user leaves zeroed,
 * or NULL if there can be none. One who may not have must drop them. */
cl_mem fcl_pool_tickets(foldcl_context *context, const fcl_loan *loan);
void fcl_pool_drop_tickets(const fcl_loan *loan);

/* Call once the work is enqueued. `last_use` is its last event if the queue is
 * out-of-order, and otherwise NULL. An all-zero loan is ignored. */
void fcl_pool_return(foldcl_context *context, fcl_loan *loan, cl_event last_use);

void fcl_pool_destroy(foldcl_context *context);

#endif
