/* An apply whose runs are too short to store quickly, as in the batch norm of small images. Its
 * inner axes are deferred as a fold's are, so both passes go down plain columns. */
#ifndef FCL_APPLY_DEFERRED_H
#define FCL_APPLY_DEFERRED_H

#include "plan/planner.h"

/* Adds no launch if the shape does not allow it, or would not gain. */
foldcl_status fcl_plan_deferred_apply(fcl_planner *p);

#endif
