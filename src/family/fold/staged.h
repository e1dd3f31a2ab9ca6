/* Plans a fold that reads through local memory. */
#ifndef FCL_FOLD_STAGED_H
#define FCL_FOLD_STAGED_H

#include "plan/planner.h"

/* Follows fcl_plan_access. Changes nothing, and gives false, if direct reads would be as fast. */
bool fcl_plan_staged_fold(fcl_planner *p);

#endif
