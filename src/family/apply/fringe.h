/* Holds rows of an odd length in wide vectors, with the elements at their ends in a fringe. See
 * cl/family/apply/fringe.cl. */
#ifndef FCL_APPLY_FRINGE_H
#define FCL_APPLY_FRINGE_H

#include "family/apply/detail.h"
#include "family/apply/policy.h"
#include "plan/planner.h"

/* `aligned` is the widest vector that needs no fringe. */
bool fcl_wants_fringe(const fcl_planner *p, const fcl_apply_policy *policy, int aligned);

/* Once the readers are chosen, takes the fringe out of the run's vectors. Gives the fewest lanes
 * that can share it. */
int fcl_cut_fringe(fcl_planner *p, const fcl_apply_policy *policy, fcl_apply_detail *d);

void fcl_share_fringe(const fcl_planner *p, const fcl_apply_detail *d, int64_t lanes);

#endif
