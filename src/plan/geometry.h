/* Lays a problem out as the kernel arguments of cl/core/arguments.h. */
#ifndef FCL_GEOMETRY_H
#define FCL_GEOMETRY_H

#include "plan/planner.h"

axis_t fcl_make_axis(int64_t size, int64_t weight);

/* Fills the geometry, targets and table, for tiles shared by `run_lanes`. */
void fcl_plan_geometry(fcl_planner *p, int64_t run_lanes);

/* The same for a stage. Its boxes hold so many rows of the run, with all the reduced axes inside
 * that, and reach so far from their first element. */
void fcl_plan_box_geometry(fcl_planner *p, int64_t rows, int64_t reach);

/* The same for a family that goes row by row, and works out offsets at most so far past a view. */
void fcl_plan_row_geometry(fcl_planner *p, int64_t reach);

/* For a launch that has workers but no tiles: fills its own geometry, the targets and the table. */
void fcl_lay_out_workers(fcl_planner *p, geometry_t *g);

/* Whether a worker's place in each target is a multiple of its number. */
bool fcl_has_flat_targets(const fcl_planner *p);

#endif
