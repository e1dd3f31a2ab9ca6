/* Plans top-k. Small k is selected in one read, into a sorted list per split. Large k is found by
 * radix select and sorted in pieces. Lists are then merged. */
#ifndef FCL_TOPK_PLAN_H
#define FCL_TOPK_PLAN_H

#include "family/select/topk/detail.h"

foldcl_status fcl_plan_topk(fcl_planner *p);

#endif
