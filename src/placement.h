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

/* Bindings and places are indexed by target, and the input follows them. */
#define MAX_TENSORS (FOLDCL_MAX_RESULTS + 1)

static inline const fcl_view *fcl_view_of(const fcl_request *request, int tensor)
{
    return tensor < request->target_count ? &request->targets[tensor] : &request->input;
}

foldcl_status fcl_check_apart(const fcl_request *request, const fcl_place *places,
                              foldcl_error *error);

/* Also tells whether the input's buffer starts where wide loads can. `scratch`
 * is the caller's, or NULL. */
foldcl_status fcl_check_buffers(const foldcl_context *context, const fcl_request *request,
                                const foldcl_binding *bindings, cl_mem scratch, bool *aligned,
                                size_t *scratch_size, foldcl_error *error);

#endif
