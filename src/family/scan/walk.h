/* Plans a scan in which a GPU's work-items walk down columns: see cl/family/scan/walk.cl. */
#ifndef FCL_SCAN_WALK_H
#define FCL_SCAN_WALK_H

#include "plan/planner.h"

/* Whether a walk would need no splits. */
bool fcl_has_enough_columns(const fcl_planner *p);

foldcl_status fcl_plan_scan_walk(fcl_planner *p);

#endif
