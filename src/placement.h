/* Checks where a call's tensors lie: inside their buffers, and clear of each other. */
#ifndef FCL_PLACEMENT_H
#define FCL_PLACEMENT_H

#include "context.h"
#include "validate.h"

/* A tensor's place in a buffer or, with no `space`, in host memory. */
typedef struct {
    const void *space;
    uint64_t origin; /* the byte at its offset */
} fcl_place;

/* Places and bindings are numbered as the request's tensors. */
foldcl_status fcl_check_apart(const fcl_request *request, const fcl_place *places,
                              foldcl_error *error);

/* Also tells whether the inputs' buffers start where wide loads can. `scratch`
 * is the caller's, or NULL. */
foldcl_status fcl_check_buffers(const foldcl_context *context, const fcl_request *request,
                                const foldcl_binding *bindings, cl_mem scratch, bool *aligned,
                                size_t *scratch_size, foldcl_error *error);

#endif
