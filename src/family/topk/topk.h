/* Top-k selects the k largest or smallest elements of each slice, in order. */
#ifndef FCL_TOPK_TOPK_H
#define FCL_TOPK_TOPK_H

#include "request/family.h"

extern const fcl_family fcl_topk;

#endif
