/* How many lanes hold a slice, and how much of it each has. */
#ifndef FCL_APPLY_HOLDING_H
#define FCL_APPLY_HOLDING_H

#include "family/apply/detail.h"
#include "family/apply/policy.h"
#include "plan/planner.h"

/* The widest that suits the slices as they lie, with no fringe. */
int fcl_held_vector(const fcl_planner *p, const fcl_apply_policy *policy);

fcl_team fcl_holding_team(const fcl_planner *p, const fcl_apply_policy *policy, bool tray,
                          int least_lanes);

/* False if the team cannot hold a slice. */
bool fcl_size_held_block(fcl_planner *p, const fcl_apply_policy *policy, const fcl_team *team,
                         fcl_apply_detail *d);

#endif
