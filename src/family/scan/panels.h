/* Plans a scan on a CPU: see cl/family/scan/panels.cl. */
#ifndef FCL_SCAN_PANELS_H
#define FCL_SCAN_PANELS_H

#include "plan/planner.h"

foldcl_status fcl_plan_scan_panels(fcl_planner *p);

#endif
