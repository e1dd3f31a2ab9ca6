/* Chooses the size of the pieces that a stream is cut into. Pure. */
#ifndef FCL_BOX_H
#define FCL_BOX_H

#include "request/hosted.h"

/* A device holds this many pieces: one is copied while another is reduced. */
#define PIECES_IN_FLIGHT 2

/* `memory` is for pieces, scratch and states on each device, and `piece_bytes`
 * is the most input that is wanted in one piece. A `feed` goes to a state of the
 * caller's, so has no results and keeps its kept axes whole. */
foldcl_status fcl_choose_box(const fcl_request *request, bool feed, int64_t memory,
                             int64_t piece_bytes, fcl_box *box, foldcl_error *error);

/* The part of that memory which splitting may take as scratch. */
static inline int64_t fcl_box_scratch(int64_t memory)
{
    return max64(memory / 32, 1);
}

#endif
