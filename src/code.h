/* Completes a request that has the caller's OpenCL C in it, by asking the
 * device's compiler what only a compiler can know. */
#ifndef FCL_CODE_H
#define FCL_CODE_H

#include "context.h"
#include "request.h"

/* Validates a reduction, and completes its request. See fcl_validate. */
foldcl_status fcl_accept(foldcl_context *context, const foldcl_reduction *reduction, bool chunk,
                         fcl_request *request, foldcl_error *error);

/* Refuses a device on which a request's states would differ from those on its own. */
foldcl_status fcl_check_alike(foldcl_context *own, foldcl_context *other,
                              const fcl_request *request, foldcl_error *error);

/* Points a request's texts at copies that last as long as the context. */
foldcl_status fcl_keep_texts(foldcl_context *context, fcl_request *request, foldcl_error *error);

void fcl_forget_code(foldcl_context *context);

#endif
