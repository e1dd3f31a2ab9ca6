/* Top-k selects the k largest or smallest elements of each slice, in order. */
#ifndef FCL_TOPK_TOPK_H
#define FCL_TOPK_TOPK_H

#include "request/family.h"

extern const fcl_family fcl_topk, fcl_topk_segments;

/* Checks the axes, and the k of every top-k among the outputs. A `chunk` may be shorter than k. */
foldcl_status fcl_check_topk(const struct fcl_request *request, bool chunk, foldcl_error *error);

#endif
