/* Checks where a call's tensors lie: inside their buffers, and clear of each other. */
#ifndef FCL_PLACEMENT_H
#define FCL_PLACEMENT_H

#include "request/request.h"

/* Bindings are numbered as the request's tensors. Also tells whether the inputs' buffers start
 * where wide loads can. `scratch` is the caller's, or NULL. */
foldcl_status fcl_check_buffers(cl_context cl, const fcl_request *request,
                                const foldcl_binding *bindings, cl_mem scratch, bool *aligned,
                                size_t *scratch_size, foldcl_error *error);

#endif
