/* Plans an apply that reads its slices twice. */
#ifndef FCL_APPLY_TWICE_H
#define FCL_APPLY_TWICE_H

#include "plan/outline.h"
#include "plan/planner.h"

foldcl_status fcl_plan_twice(fcl_planner *p);

void fcl_add_twice(const fcl_outline *o);

#endif
