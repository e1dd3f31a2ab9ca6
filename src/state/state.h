/* Partial states on the device: a record for each result, of 64-bit words. */
#ifndef FCL_STATE_H
#define FCL_STATE_H

#include "runtime/enqueue.h"

struct foldcl_state {
    foldcl_context *context;
    int64_t length; /* the elements of each slice that it has taken in */
    bool spoilt;    /* a feed failed part-way */
    /* New records go to `fresh`. They are merged with `held` into `next`, which is then held. */
    cl_mem held, fresh, next;
    int64_t capacity; /* the bytes of each */
    bool abandoned;   /* they must be replaced: work from before a failure may yet write to them */
    cl_event last;    /* the latest work on those, or NULL */
    double *edges;    /* those of `whole`, or NULL */
    fcl_request whole;
};

/* The bytes of the records of a whole reduction's state; INT64_MAX if far too many. */
int64_t fcl_records_bytes(const fcl_request *whole);

foldcl_status fcl_state_open(foldcl_context *context, const fcl_request *whole,
                             foldcl_state **state, foldcl_error *error);

/* Also lets go of failed work, so that a reset or a load can start afresh. */
bool fcl_state_is_spoilt(foldcl_state *state);

/* Both refuse a spoilt state. The second first waits for its work. */
foldcl_status fcl_check_unspoilt(foldcl_state *state, foldcl_error *error);
foldcl_status fcl_state_settle(foldcl_state *state, foldcl_error *error);

/* Empties it, for a reduction that has no more records than it was opened for. */
foldcl_status fcl_state_reuse(foldcl_state *state, const fcl_request *whole, foldcl_error *error);

/* Both enqueue. `call` binds a chunk's inputs, or a request's targets. `submit` may be NULL. */
foldcl_status fcl_state_take(foldcl_state *state, const fcl_request *chunk, const fcl_call *call,
                             const int64_t *position, const foldcl_submit *submit,
                             foldcl_error *error);
foldcl_status fcl_state_give(foldcl_state *state, const fcl_request *request, const fcl_call *call,
                             const foldcl_submit *submit, foldcl_error *error);

/* Enqueues an apply of what the state holds to a chunk, whose only target is its result. */
foldcl_status fcl_state_apply(foldcl_state *state, const fcl_request *chunk, const fcl_call *call,
                              const foldcl_submit *submit, foldcl_error *error);

/* These wait. Records of `length` elements are merged in, or replace what it holds. */
foldcl_status fcl_state_read(foldcl_state *state, void *records, foldcl_error *error);
foldcl_status fcl_state_write(foldcl_state *state, const void *records, int64_t length,
                              bool replace, foldcl_error *error);
foldcl_status fcl_state_merge(foldcl_state *state, foldcl_state *other, foldcl_error *error);

/* Enqueues a scan of the next chunk, which goes on from the state and moves it on. */
foldcl_status fcl_state_scan(foldcl_state *state, const fcl_request *chunk, const fcl_call *call,
                             const foldcl_submit *submit, foldcl_error *error);

#endif
