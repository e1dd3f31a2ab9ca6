/* Plans an apply whose teams hold their slices, and so read them once. */
#ifndef FCL_APPLY_ONCE_H
#define FCL_APPLY_ONCE_H

#include "plan/outline.h"
#include "plan/planner.h"

/* Follows fcl_plan_access. If the slices do not fit it adds no launch, and leaves the planner and
 * its recipe to be planned afresh. */
foldcl_status fcl_plan_once(const fcl_planner *p);

void fcl_add_once(const fcl_outline *o);

#endif
