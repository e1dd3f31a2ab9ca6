/* Completes a request that has the caller's OpenCL C in it, by asking the
 * device's compiler what only a compiler can know. */
#ifndef FCL_ACCEPT_H
#define FCL_ACCEPT_H

#include "request/request.h"
#include "runtime/context.h"

/* Validates a reduction, and completes its request. See fcl_validate. */
foldcl_status fcl_accept(foldcl_context *context, const foldcl_reduction *reduction, bool chunk,
                         fcl_request *request, foldcl_error *error);

/* Refuses a device on which a request's states would differ from those at home. */
foldcl_status fcl_check_alike(foldcl_context *home, foldcl_context *other,
                              const fcl_request *request, foldcl_error *error);

/* As foldcl_output_dtype. */
foldcl_status fcl_output_dtype(foldcl_context *context, const foldcl_reduction *reduction,
                               int output, foldcl_dtype *dtype, foldcl_error *error);

#endif
