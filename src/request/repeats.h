/* Drops the repeats along a broadcast axis, where they cannot change any result. Pure. */
#ifndef FCL_REPEATS_H
#define FCL_REPEATS_H

#include "request/request.h"

/* Leaves one element of each reduced axis on which no input moves, if every operator allows it and
 * no choice is forced. Indices still count in the whole shape. */
void fcl_drop_repeats(fcl_request *request);

/* The size of an axis in the shape that indices count in, and the elements in a slice of that. */
int64_t fcl_whole_size(const fcl_request *request, int axis);
int64_t fcl_whole_length(const fcl_request *request);

#endif
