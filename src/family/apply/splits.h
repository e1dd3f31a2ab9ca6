/* Shares slices that are read twice among groups, and adds the launches for that. */
#ifndef FCL_APPLY_SPLITS_H
#define FCL_APPLY_SPLITS_H

#include "family/apply/policy.h"
#include "plan/planner.h"

typedef struct {
    int64_t rounds, splits;
    int64_t steps; /* of a team, in one split */
} fcl_share;

/* Whether the slices alone would not fill the device. Those that share lines of memory are split
 * too, which keeps their groups in step. */
bool fcl_wants_splits(const fcl_planner *p, const fcl_apply_policy *policy, int64_t groups);

/* For slices that take a team so many steps. It notes the choice in the schedule. */
fcl_share fcl_share_slices(const fcl_planner *p, const fcl_apply_policy *policy,
                           const fcl_team *team, int64_t steps, bool may_split);

/* A step has so many tiles abreast. The first adds one launch. The second adds those that leave
 * each worker's state in scratch, unless it is given, and then one for the results. */
void fcl_add_whole_slices(fcl_planner *p, const fcl_team *team, fcl_share share, int64_t abreast);
void fcl_add_splits(fcl_planner *p, const fcl_apply_policy *policy, const fcl_team *team,
                    fcl_share share, int64_t abreast);

#endif
