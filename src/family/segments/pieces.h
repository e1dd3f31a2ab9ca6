/* Segments whose offsets are in host memory, and the pieces that they are streamed in. */
#ifndef FCL_SEGMENTS_PIECES_H
#define FCL_SEGMENTS_PIECES_H

#include "request/hosted.h"

foldcl_status fcl_check_offsets(const fcl_hosted *hosted, foldcl_error *error);

/* A piece is as many whole segments as fit the box. One that is too long is a slice for the family
 * `of_one`. */
foldcl_status fcl_cut_segments(const fcl_hosted *slices, const fcl_family *of_one,
                               const fcl_cutter *cutter);

/* The same for a family with full-size results, which also gets the elements that are in no
 * segment. */
foldcl_status fcl_cut_whole_axis(const fcl_hosted *slices, const fcl_family *of_one,
                                 const fcl_cutter *cutter);

#endif
