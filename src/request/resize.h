/* Makes the request for one enqueue of a plan whose shape varies. Pure.
 *
 * A plain one is as if the caller had asked for that shape. A general one keeps what the longest
 * shape's program relies on: its lead input, and its axes with their strides, however short. */
#ifndef FCL_RESIZE_H
#define FCL_RESIZE_H

#include "request/request.h"

/* A bit for each of a request's tensors that the caller gave no strides. */
uint64_t fcl_row_major_tensors(const foldcl_reduction *reduction, const fcl_request *request);

void fcl_generalise(fcl_request *longest);

/* The result is general if `longest` is. */
foldcl_status fcl_resize(const fcl_request *longest, uint64_t row_major, const int64_t *shape,
                         fcl_request *request, foldcl_error *error);

#endif
