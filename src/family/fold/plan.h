/* Plans a fold: who shares an output, and how work is split. */
#ifndef FCL_FOLD_PLAN_H
#define FCL_FOLD_PLAN_H

#include "plan/planner.h"

foldcl_status fcl_plan_fold(fcl_planner *p);

#endif
