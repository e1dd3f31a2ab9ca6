/* Calls on host memory, which stage it whole if it fits and otherwise stream it. */
#ifndef FCL_HOST_H
#define FCL_HOST_H

#include "request/hosted.h"
#include "state/state.h"

foldcl_status fcl_host_reduce(foldcl_context *context, const fcl_hosted *hosted,
                              foldcl_error *error);
foldcl_status fcl_host_feed(foldcl_state *state, const fcl_hosted *chunk, const int64_t *position,
                            foldcl_error *error);
foldcl_status fcl_host_finish(foldcl_state *state, const fcl_hosted *results, foldcl_error *error);

#endif
