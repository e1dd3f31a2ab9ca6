/* Plans top-k of many short rows, each of which two work-items sort by networks. */
#ifndef FCL_TOPK_TWINS_H
#define FCL_TOPK_TWINS_H

#include "family/select/topk/lists.h"

/* Both come after the reading is planned. */
bool fcl_suits_twins(const fcl_topk_planner *t);
foldcl_status fcl_plan_twins(fcl_topk_planner *t);

#endif
