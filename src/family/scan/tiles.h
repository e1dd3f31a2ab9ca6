/* Plans a scan through tiles in local memory: see cl/family/scan/tiles.cl. */
#ifndef FCL_SCAN_TILES_H
#define FCL_SCAN_TILES_H

#include "plan/planner.h"

/* Whether tiles are the best method, and fit. */
bool fcl_suits_scan_tiles(const fcl_planner *p);

foldcl_status fcl_plan_scan_tiles(fcl_planner *p);

#endif
