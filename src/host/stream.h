/* Passes host memory through devices in pieces. */
#ifndef FCL_STREAM_H
#define FCL_STREAM_H

#include "request/hosted.h"
#include "state/state.h"

#define MAX_STREAM_DEVICES 64

/* Reduces it or, given a state and a position, feeds it to that. It has results. */
foldcl_status fcl_stream(foldcl_context *context, foldcl_state *state, const fcl_hosted *hosted,
                         const int64_t *position, const foldcl_stream *options,
                         foldcl_error *error);

#endif
