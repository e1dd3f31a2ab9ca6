/* Fits an apply's vectors to its result as well as its input. */
#ifndef FCL_APPLY_VECTORS_H
#define FCL_APPLY_VECTORS_H

#include "plan/planner.h"

/* Both follow fcl_plan_access. The widest vector that is loaded and stored in one piece, if it is
 * aligned; and the widest of those that always is. */
int fcl_widest_vector(const fcl_planner *p);
int fcl_aligned_vector(const fcl_planner *p);

/* Plans the access again, the same way round, with another vector unless one is forced. */
foldcl_status fcl_plan_vector(fcl_planner *p, int vector, fcl_reading reading);

/* Whether the work is a form that leaves a very large group enough registers for its blocks. */
bool fcl_is_lean_form(const fcl_planner *p);

/* Whether some input has to be loaded twice over, and shifted. */
bool fcl_any_overreads(const fcl_request *request, const fcl_recipe *recipe);

#endif
