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

/* Plans a general request for the program of `model`, which was planned for its longest shape. Only
 * what is not compiled in is chosen anew. */
foldcl_status fcl_plan_like(const fcl_schedule *model, const fcl_request *request,
                            const fcl_problem *problem, const fcl_traits *traits,
                            fcl_schedule *schedule, foldcl_error *error);

/* A bound on what any shorter shape adds to a request's scratch, by splitting otherwise. */
int64_t fcl_spare_scratch(const fcl_request *request, const fcl_traits *traits);

/* Refuses the types that the device lacks. */
foldcl_status fcl_check_types(const fcl_request *request, const fcl_traits *traits,
                              foldcl_error *error);

#endif
