/* Segments whose offsets are in host memory, and the pieces that they are streamed in. */
#ifndef FCL_SEGMENTS_PIECES_H
#define FCL_SEGMENTS_PIECES_H

#include "request/hosted.h"

foldcl_status fcl_check_offsets(const fcl_hosted *hosted, foldcl_error *error);

int64_t fcl_segment_offset(const fcl_hosted *hosted, int64_t segment);

/* Reduces a piece of whole segments, whose input starts where the first does. */
foldcl_status fcl_reduce_whole_segments(fcl_hosted *piece, const fcl_cutter *cutter);

/* A piece is as many whole segments as fit the box. One that is too long is a slice for the family
 * `of_one`. */
foldcl_status fcl_cut_segments(const fcl_hosted *slices, const fcl_family *of_one,
                               const fcl_cutter *cutter);

#endif
