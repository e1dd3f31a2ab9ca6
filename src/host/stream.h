/* Passes host memory through devices in pieces. */
#ifndef FCL_STREAM_H
#define FCL_STREAM_H

#include "request/hosted.h"
#include "state/state.h"

/* Reduces it or, given a state and a position, feeds it to that. It has results. */
foldcl_status fcl_stream(foldcl_context *context, foldcl_state *state, const fcl_hosted *hosted,
                         const int64_t *position, foldcl_error *error);

/* The most elements that a piece should have, so that progress can be reported now and then.
 * MAX_ELEMENTS if nobody asks for that, or the reduction will not take long. */
int64_t fcl_most_in_piece(const foldcl_context *context, const fcl_hosted *hosted);

#endif
