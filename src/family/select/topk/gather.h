/* Plans top-k by teams that narrow in on the k-th entry, and then gather and sort the best. That
 * serves segments, and a k that is too large a part of its slice for a threshold to skip much. */
#ifndef FCL_TOPK_GATHER_H
#define FCL_TOPK_GATHER_H

#include "plan/outline.h"
#include "plan/planner.h"

/* A list's places are counted in 32 bits. */
#define MOST_GATHERED (1 << 30)

bool fcl_should_gather(const fcl_planner *p);
foldcl_status fcl_plan_gather(fcl_planner *p);

/* After the entries and their sort. */
void fcl_add_gather(const fcl_outline *o);

#endif
