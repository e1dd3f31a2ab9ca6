/* Checks where a call's tensors lie: inside their buffers, and clear of each other. */
#ifndef FCL_PLACEMENT_H
#define FCL_PLACEMENT_H

#include "request/request.h"

/* What the check learns of the buffers. */
typedef struct {
    bool loose_inputs, loose_targets; /* the buffer of one starts where a wide vector cannot */
    size_t largest, scratch_size;     /* in bytes */
} fcl_placement;

/* Bindings are numbered as the request's tensors. `scratch` is the caller's, or NULL. */
foldcl_status fcl_check_buffers(cl_context cl, const fcl_request *request,
                                const foldcl_binding *bindings, cl_mem scratch,
                                fcl_placement *placement, foldcl_error *error);

#endif
