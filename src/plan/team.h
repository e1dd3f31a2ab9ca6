/* Reconciles the team that a family wants with the caller and the device. */
#ifndef FCL_TEAM_H
#define FCL_TEAM_H

#include "plan/planner.h"

typedef struct {
    int64_t item_bytes; /* of local memory for each work-item, unless they shuffle or work alone */
    bool no_exchange;   /* the family's kernels cooperate only through local memory */
    bool adjacent;      /* a team's lanes are neighbours in their group, whatever the layout */
    bool any_lanes;     /* a program serves teams of any size that its strategy allows */
} fcl_team_needs;

/* Makes the team obey the forced choices and the device, and picks the strategy, merge and
 * exchange. */
foldcl_status fcl_settle_team(fcl_planner *p, fcl_team *team, fcl_team_needs needs);

/* With many runs, a team splits into parts that each take a tile of their own. Gives the lanes of
 * a part. */
int64_t fcl_run_lanes(const fcl_planner *p, int64_t lanes);

#endif
