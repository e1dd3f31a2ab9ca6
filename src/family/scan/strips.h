/* Plans a scan of dense rows, or of a few columns, in a CPU's vectors: see
 * cl/family/scan/strips.cl. */
#ifndef FCL_SCAN_STRIPS_H
#define FCL_SCAN_STRIPS_H

#include "plan/planner.h"

bool fcl_suits_scan_strips(const fcl_planner *p);

foldcl_status fcl_plan_scan_strips(fcl_planner *p);

#endif
