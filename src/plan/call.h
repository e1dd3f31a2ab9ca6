/* What varies from one enqueue of a schedule to the next. */
#ifndef FCL_CALL_H
#define FCL_CALL_H

#include "plan/schedule.h"

typedef struct {
    foldcl_binding bindings[MAX_TENSORS]; /* numbered as the request's tensors */
    foldcl_scalar parameters[FOLDCL_MAX_PARAMETERS];
    int64_t first_index; /* of a chunk */
    held_t held;
    const int64_t *shape; /* for a plan whose shape varies; NULL: the longest */
    bool idle;            /* see runtime/warm.h */
    cl_event after;       /* one more to wait for, or NULL */
} fcl_call;

/* Has a call's positions count from so much further along each axis. */
static inline void fcl_move_positions(const fcl_request *request, const int64_t *by, fcl_call *call)
{
    for (int i = request->given_count; i < request->input_count; i++)
        call->bindings[i].offset += by[request->views[i].number];
}

/* What a family's `bind` works with, for one launch. */
typedef struct fcl_binder {
    const fcl_request *request;
    const fcl_schedule *schedule;
    const fcl_call *call;
    int launch;
    geometry_t *geometry; /* which it may change */
    void *argument;       /* which it fills */
    int64_t turn;         /* of the schedule's loop */
} fcl_binder;

#define MAX_ARGUMENT_BYTES 512

#endif
