/* Plans a scan in which a GPU's work-items walk down columns: see cl/family/scan/walk.cl. */
#ifndef FCL_SCAN_WALK_H
#define FCL_SCAN_WALK_H

#include "plan/planner.h"

foldcl_status fcl_plan_scan_walk(fcl_planner *p);

#endif
