/* Plans the merging of a fold's splits. */
#ifndef FCL_FOLD_MERGE_H
#define FCL_FOLD_MERGE_H

#include "plan/planner.h"

/* Follows the launch that leaves the states, whose team is `first`. One split needs no merge. */
void fcl_add_fold_merge(fcl_planner *p, const fcl_team *first, int64_t splits);

/* Merges the states that each worker has at so many places of the deferred axes. */
void fcl_add_deferred_merge(fcl_planner *p, int64_t places);

#endif
