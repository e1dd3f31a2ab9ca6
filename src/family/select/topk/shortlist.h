/* Plans top-k by shortlists. See cl/family/select/topk/shortlist/kernel.cl. */
#ifndef FCL_TOPK_SHORTLIST_H
#define FCL_TOPK_SHORTLIST_H

#include "family/select/topk/lists.h"

/* Call it once the reading is planned. It adds no launch if the rows do not suit. */
foldcl_status fcl_plan_shortlist(fcl_topk_planner *t);

/* Adds its files to an outline that can scan blocks and find their peaks. */
void fcl_add_shortlist(const fcl_outline *o);

#endif
