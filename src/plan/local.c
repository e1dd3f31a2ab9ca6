#include "plan/local.h"

#include "core/local.h"

int64_t fcl_local_budget(const fcl_traits *traits)
{
    /* Drivers keep a little for themselves. */
    return min64(traits->local_bytes, 64 << 10) - 128;
}

bool fcl_uses_local(const fcl_recipe *recipe)
{
    return recipe->strategy == FOLDCL_STRATEGY_WORK_GROUP ||
           (recipe->strategy == FOLDCL_STRATEGY_SUBGROUP &&
            recipe->exchange != FOLDCL_EXCHANGE_PTX);
}

int64_t fcl_local_bytes(const fcl_recipe *recipe, int64_t group_size, int64_t family_bytes)
{
    return family_bytes +
           (fcl_uses_local(recipe) ? TEAM_BYTES(group_size, recipe->state_bytes) : 0);
}
