/* Chooses a box, and how a group's work-items share it out. */
#ifndef FCL_STAGE_CHOICE_H
#define FCL_STAGE_CHOICE_H

#include "plan/stage_cost.h"

/* The most offsets in the list of a lane's vectors, which takes local memory beyond `room`. */
#define MOST_LISTED 512

/* Gives the cheapest, or one with no lanes if no box fits in `room` bytes. */
fcl_staging fcl_choose_staging(const fcl_planner *p, int items, int64_t room);

#endif
