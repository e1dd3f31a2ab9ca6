/* Asks the device's compiler about the caller's OpenCL C. See cl/core/probe.cl. */
#ifndef FCL_PROBE_H
#define FCL_PROBE_H

#include "runtime/context.h"

typedef struct {
    foldcl_dtype dtype;   /* of a map's value, or of what finish returns; none if not a number */
    int bytes, alignment; /* of an own operator's state */
} fcl_answer;

/* Asks about a slot's own operator or, for slot -1, about the map. With `packed`, structs have no
 * padding. Each question is built once for a context. */
foldcl_status fcl_probe(foldcl_context *context, const fcl_request *request, int slot, bool packed,
                        fcl_answer *answer, foldcl_error *error);

#endif
