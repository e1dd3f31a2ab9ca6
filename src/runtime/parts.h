/* Enqueues the parts of a request in turn: see request/parts.h. */
#ifndef FCL_RUNTIME_PARTS_H
#define FCL_RUNTIME_PARTS_H

#include "runtime/enqueue.h"

/* As fcl_enqueue, for a plan that has parts. */
foldcl_status fcl_enqueue_parts(const foldcl_plan *plan, const fcl_call *call,
                                const foldcl_submit *submit, foldcl_error *error);

/* As fcl_run, for a request that may have parts. */
foldcl_status fcl_run_parts(foldcl_context *context, const fcl_request *request,
                            const fcl_call *call, const foldcl_submit *submit, foldcl_error *error);

#endif
