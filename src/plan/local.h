/* Sizes a group's local memory, which cl/core/local.h lays out. */
#ifndef FCL_LOCAL_H
#define FCL_LOCAL_H

#include "plan/planner.h"

/* The most that a launch may ask for. */
int64_t fcl_local_budget(const fcl_traits *traits);

/* Whether the recipe's teams pass states through local memory. */
bool fcl_uses_local(const fcl_recipe *recipe);

/* What a group needs, with an area of `family_bytes` for the family. */
int64_t fcl_local_bytes(const fcl_recipe *recipe, int64_t group_size, int64_t family_bytes);

#endif
