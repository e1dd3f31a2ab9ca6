/* Chooses a scan's method, within any forced choices, and has it planned. */
#ifndef FCL_SCAN_PLAN_H
#define FCL_SCAN_PLAN_H

#include "plan/planner.h"

foldcl_status fcl_plan_scan(fcl_planner *p);

#endif
