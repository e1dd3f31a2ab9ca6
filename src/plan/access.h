/* Plans how the input is read: which way vectors lie, who reads them, and how many make a block. */
#ifndef FCL_ACCESS_H
#define FCL_ACCESS_H

#include "plan/planner.h"

/* The first step of every family's plan. */
foldcl_status fcl_plan_access(fcl_planner *p, fcl_reading reading);

#endif
