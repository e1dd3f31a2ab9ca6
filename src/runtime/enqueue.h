/* Binds buffers to a plan and enqueues its launches. */
#ifndef FCL_ENQUEUE_H
#define FCL_ENQUEUE_H

#include "plan/call.h"
#include "runtime/prepared.h"

/* Starts a call with a reduction's parameters, and the buffers of its tensors from `first` to
 * `end`. */
foldcl_status fcl_bind(const foldcl_reduction *reduction, const fcl_request *request, int first,
                       int end, fcl_call *call, foldcl_error *error);

/* `submit` may be NULL. */
foldcl_status fcl_enqueue(foldcl_plan *plan, const fcl_call *call, const foldcl_submit *submit,
                          foldcl_error *error);

/* The same for a variant of the caller's making, with no check of buffers. It takes no NULL. */
foldcl_status fcl_enqueue_variant(const foldcl_plan *plan, const fcl_variant *variant,
                                  const fcl_call *call, const foldcl_submit *submit,
                                  foldcl_error *error);

/* A reference to the plan of a request, from the context's recent ones or else made for `inputs`.
 */
foldcl_status fcl_find_plan(foldcl_context *context, const fcl_request *request,
                            const foldcl_binding *inputs, foldcl_plan **plan, foldcl_error *error);

/* As fcl_enqueue for a request, through the context's recent plans. */
foldcl_status fcl_run(foldcl_context *context, const fcl_request *request, const fcl_call *call,
                      const foldcl_submit *submit, foldcl_error *error);

#endif
