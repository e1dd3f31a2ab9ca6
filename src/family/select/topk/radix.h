/* Plans radix select, and the sample that usually spares a long row its passes. */
#ifndef FCL_TOPK_RADIX_H
#define FCL_TOPK_RADIX_H

#include "family/select/topk/lists.h"

/* Whether a sample beats selecting in one read, although a buffer would hold k. */
bool fcl_prefers_sample(const fcl_topk_planner *t);

/* Leaves sorted lists to be merged, or the results. */
foldcl_status fcl_plan_radix(fcl_topk_planner *t);

#endif
