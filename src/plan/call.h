/* What varies from one enqueue of a schedule to the next. */
#ifndef FCL_CALL_H
#define FCL_CALL_H

#include "plan/schedule.h"

typedef struct {
    foldcl_binding bindings[MAX_TENSORS]; /* numbered as the request's tensors */
    foldcl_scalar parameters[FOLDCL_MAX_PARAMETERS];
    int64_t first_index; /* of a chunk */
    held_t held;
    cl_event after; /* one more to wait for, or NULL */
} fcl_call;

/* What a family's `bind` works with, for one launch. */
typedef struct fcl_binder {
    const fcl_request *request;
    const fcl_schedule *schedule;
    const fcl_call *call;
    int launch;
    geometry_t *geometry; /* which it may change */
    void *argument;       /* which it fills */
} fcl_binder;

#define MAX_ARGUMENT_BYTES 512

#endif
