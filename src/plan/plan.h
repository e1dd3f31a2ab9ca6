/* Turns a problem, a device's traits and the caller's choices into a schedule. Pure: it calls no
 * OpenCL. */
#ifndef FCL_PLAN_H
#define FCL_PLAN_H

#include "device/traits.h"
#include "plan/schedule.h"
#include "request/normalise.h"

/* `alignment` is the largest power of two up to 16 that divides every input's
 * origin, or 0 if a buffer itself is not aligned for wide loads. */
foldcl_status fcl_plan(const fcl_request *request, const fcl_problem *problem,
                       const fcl_traits *traits, int alignment, fcl_schedule *schedule,
                       foldcl_error *error);

/* Refuses the types that the device lacks. */
foldcl_status fcl_check_types(const fcl_request *request, const fcl_traits *traits,
                              foldcl_error *error);

#endif
