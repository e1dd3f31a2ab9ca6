/* Plans an apply that reads its slices twice. */
#ifndef FCL_APPLY_TWICE_H
#define FCL_APPLY_TWICE_H

#include "plan/outline.h"
#include "plan/planner.h"

/* If axes are deferred, `whole_length` is that of the caller's slices. Otherwise it is 0. */
foldcl_status fcl_plan_twice(fcl_planner *p, int64_t whole_length);

void fcl_add_twice(const fcl_outline *o);

#endif
