/* Sizes the states of a request's operators. */
#ifndef FCL_STATES_H
#define FCL_STATES_H

#include "plan/planner.h"

/* The bits of a slot's floating-point arithmetic. */
int fcl_real_bits(const fcl_slot *slot, const fcl_traits *traits);

/* An upper bound on sizeof(fold_t), for states of `width` outputs. */
int fcl_state_bytes(const fcl_planner *p, int width);

/* The same without the fields that only keep results in range, which ordinary data hardly touches.
 * The policies' limits on a state's bytes are on this, which stands for how heavy the operators
 * are. */
int fcl_state_weight(const fcl_planner *p, int width);

/* Sets the bytes in the recipe. */
void fcl_plan_state(fcl_planner *p);

#endif
