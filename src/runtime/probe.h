/* Asks the device's compiler about the caller's OpenCL C. See cl/core/probe.cl. */
#ifndef FCL_PROBE_H
#define FCL_PROBE_H

#include "runtime/context.h"

typedef struct {
    foldcl_dtype dtype;   /* of a map's value, or of what finish returns; none if not a number */
    int bytes, alignment; /* of an own operator's state */
} fcl_answer;

/* A slot's map on read, its own operator, or that with no padding in structs. */
typedef enum { ABOUT_MAP, ABOUT_OWN, ABOUT_PACKED_OWN } fcl_topic;

/* Each question is built once for a context. */
foldcl_status fcl_probe(foldcl_context *context, const fcl_request *request, int slot,
                        fcl_topic topic, fcl_answer *answer, foldcl_error *error);

#endif
