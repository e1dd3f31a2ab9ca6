/* Plans a reduction of segments, whose lengths only the device knows. It cuts their path into
 * equal shares: see cl/family/segments/path.cl. */
#ifndef FCL_SEGMENTS_PLAN_H
#define FCL_SEGMENTS_PLAN_H

#include "plan/call.h"
#include "plan/planner.h"

#include "family/segments/arguments.h"

ASSERT_DETAIL_FITS(segments_t);
_Static_assert(sizeof(segments_t) <= MAX_ARGUMENT_BYTES, "a binder has room for it");

foldcl_status fcl_plan_segments(fcl_planner *p);

#endif
