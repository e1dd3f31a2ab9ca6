/* Plans vectors for short inner axes on a CPU. cl/read/transposed.cl explains the method. */
#ifndef FCL_TRANSPOSE_H
#define FCL_TRANSPOSE_H

#include "plan/planner.h"

/* Each sets the run, the vector and the unroll, if the shape is one that it serves. The first is
 * for a short reduced axis of stride 1, and the second for a few dense columns of short slices. */
bool fcl_plan_transposed(fcl_planner *p);
bool fcl_plan_grouped(fcl_planner *p);

/* Whether a slice of two short axes can be one block, where vectors lie across outputs. */
bool fcl_can_span_runs(const fcl_planner *p);

#endif
