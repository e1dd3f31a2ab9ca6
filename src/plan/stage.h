/* Plans reading through local memory. cl/read/stage.cl explains the method. */
#ifndef FCL_STAGE_H
#define FCL_STAGE_H

#include "plan/stage_cost.h"

/* Follows fcl_plan_access. Finds the best way to stage the input, if there is any. */
bool fcl_find_staging(const fcl_planner *p, fcl_staging *staging);

/* Replaces the planned access by that, and plans the state, the team and the geometry. Gives the
 * local memory that a group needs. */
int64_t fcl_plan_stage(fcl_planner *p, const fcl_staging *staging);

#endif
