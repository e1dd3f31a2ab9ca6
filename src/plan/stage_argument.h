/* Describes a way of staging to the kernel. */
#ifndef FCL_STAGE_ARGUMENT_H
#define FCL_STAGE_ARGUMENT_H

#include "plan/stage_cost.h"

/* Fills in all but the places in local memory. The inputs must have their readers. */
void fcl_describe_stage(const fcl_planner *p, const fcl_staging *staging, stage_t *stage);

#endif
