/* Plans the merging of a fold's splits. */
#ifndef FCL_FOLD_MERGE_H
#define FCL_FOLD_MERGE_H

#include "plan/planner.h"

/* Follows the launch that leaves the states, whose team is `first`. */
void fcl_add_fold_merge(fcl_planner *p, const fcl_team *first, int64_t splits);

#endif
