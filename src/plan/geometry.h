/* Lays a problem out as the kernel arguments of cl/core/arguments.h. */
#ifndef FCL_GEOMETRY_H
#define FCL_GEOMETRY_H

#include "plan/planner.h"

/* Fills the geometry, targets and table, for tiles shared by `run_lanes`. */
void fcl_plan_geometry(fcl_planner *p, int64_t run_lanes);

#endif
