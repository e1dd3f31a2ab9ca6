/* The choice of a reader for each input. */
#ifndef FCL_READERS_H
#define FCL_READERS_H

#include "plan/planner.h"

/* `dense` is whether the components of the lead input's vectors are neighbours in memory. */
void fcl_choose_readers(fcl_planner *p, bool dense);

#endif
