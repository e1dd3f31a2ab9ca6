/* Segments whose offsets are in host memory, and the pieces that they are streamed in. */
#ifndef FCL_SEGMENTS_PIECES_H
#define FCL_SEGMENTS_PIECES_H

#include "request/hosted.h"

foldcl_status fcl_check_offsets(const fcl_hosted *hosted, foldcl_error *error);

/* A piece is as many whole segments as fit the box, or a fold of one that is too long. */
foldcl_status fcl_cut_segments(const fcl_hosted *slices, const fcl_box *box, fcl_piece_fn reduce,
                               void *stream, foldcl_error *error);

#endif
