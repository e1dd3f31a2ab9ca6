/* Chooses the size of the pieces that a stream is cut into. Pure. */
#ifndef FCL_BOX_H
#define FCL_BOX_H

#include "request/hosted.h"

/* A device holds this many pieces: one is copied while another is reduced. */
#define PIECES_IN_FLIGHT 2

typedef struct {
    const fcl_request *request;
    bool feed; /* it goes to a state of the caller's, so has no results, and kept axes stay whole */
    int64_t memory;                      /* for pieces, scratch and states on each device */
    int64_t piece_bytes, piece_elements; /* the most input that is wanted in one piece */
} fcl_box_limits;

foldcl_status fcl_choose_box(const fcl_box_limits *limits, fcl_box *box, foldcl_error *error);

/* The part of that memory which splitting may take as scratch. */
static inline int64_t fcl_box_scratch(int64_t memory)
{
    return max64(memory / 32, 1);
}

#endif
