/* Asks the device's compiler about the caller's OpenCL C. See cl/core/probe.cl. */
#ifndef FCL_PROBE_H
#define FCL_PROBE_H

#include "codegen/caller.h"
#include "runtime/context.h"

typedef struct {
    foldcl_dtype
        dtype; /* of an expression's value, or of what finish returns; none if not a number */
    int bytes, alignment; /* of an own operator's state */
} fcl_answer;

/* Each question is built once for a context. */
foldcl_status fcl_probe(foldcl_context *context, const fcl_request *request, int slot,
                        fcl_topic topic, fcl_answer *answer, foldcl_error *error);

#endif
