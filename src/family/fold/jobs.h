/* Plans how a fold's work-items go through their workers, where each does jobs alone. */
#ifndef FCL_FOLD_JOBS_H
#define FCL_FOLD_JOBS_H

#include "plan/planner.h"

/* Settles the walk and the panel, for workers of so many steps. */
void fcl_plan_fold_walk(fcl_planner *p, int64_t steps);

#endif
