/* Merges a team's states by exchanges within subgroups, and then between those in local memory. */
/* Needs: NATIVE_SUBGROUPS, STRATEGY. */

/* Native subgroups may be narrower than the planner took them to be, so with them
 * the subgroup strategy too may span several. */
#define SPANS_SUBGROUPS (STRATEGY == STRATEGY_GROUP || NATIVE_SUBGROUPS)

INLINE void merge_team(fold_t *state, const team_t *team, const grid_t *grid, __local uint *room)
{
    const uint span = team->lanes * team->across;
    const uint width = min(span, subgroup_width(grid));
    for (uint distance = team->across; distance < width; distance *= 2) {
        fold_t other;
        exchange(&other, state, distance, room);
        fold_merge(state, &other);
    }

#if SPANS_SUBGROUPS
    const uint apart = max(width, team->across);
    ONCE_IF(apart < span) {
        if ((team->item & (apart - 1)) < team->across)
            publish(state, team->item, room);
        barrier(CLK_LOCAL_MEM_FENCE);
        _Pragma("nounroll") for (uint distance = apart; distance < (team->lane ? 0 : span); distance += apart)
            merge_published(state, team->item + distance, room);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#endif
}

/* Lane 0 takes in ever further lanes, so that is in order already. */
INLINE void merge_team_in_order(fold_t *state, const team_t *team, const grid_t *grid, __local uint *room)
{
    merge_team(state, team, grid, room);
}

INLINE void tell_team(fold_t *state, const team_t *team, const grid_t *grid, __local uint *room)
{
#if SPANS_SUBGROUPS
    tell_by_publishing(state, team, room);
#else
    for (uint distance = team->across; distance < team->lanes * team->across; distance *= 2) {
        fold_t other;
        exchange(&other, state, distance, room);
        if (team->item & distance)
            *state = other;
    }
#endif
}
