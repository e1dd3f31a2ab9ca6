/* Step 6: binds buffers to a plan and enqueues its launches. */
#ifndef FCL_ENQUEUE_H
#define FCL_ENQUEUE_H

#include "placement.h"
#include "prepared.h"

/* What varies from one enqueue of a plan to the next. */
typedef struct {
    foldcl_binding bindings[MAX_TENSORS]; /* numbered as the request's tensors */
    foldcl_scalar parameters[FOLDCL_MAX_PARAMETERS];
    int64_t first_index; /* of a chunk */
    held_t held;
    cl_event after; /* one more to wait for, or NULL */
} fcl_call;

/* Starts a call with a reduction's parameters, and the buffers of its tensors from `first` to
 * `end`. */
foldcl_status fcl_bind(const foldcl_reduction *reduction, const fcl_request *request, int first,
                       int end, fcl_call *call, foldcl_error *error);

/* Enqueues a request through the context's recent plans. `submit` may be NULL. */
foldcl_status fcl_run(foldcl_context *context, const fcl_request *request, const fcl_call *call,
                      const foldcl_submit *submit, foldcl_error *error);

#endif
