/* Plans top-k of many short rows, which a few lanes each sort by networks. */
#ifndef FCL_TOPK_JOINT_H
#define FCL_TOPK_JOINT_H

#include "family/select/topk/lists.h"

/* Both come after the reading is planned. */
bool fcl_suits_joint(const fcl_topk_planner *t);
foldcl_status fcl_plan_joint(fcl_topk_planner *t);

#endif
