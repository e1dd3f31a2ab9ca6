/* merge_team() merges a team's states, in a fixed order, into its lane 0.
 * Every work-item of the group calls it. */

INLINE void merge_published(fold_t *state, uint item, const __local uint *room)
{
    fold_t other;
    read_published(&other, item, get_local_size(0), room);
    fold_merge(state, &other);
}

#if STRATEGY == STRATEGY_ITEM

INLINE void merge_team(fold_t *state, const team_t *team, const stage_t *stage, __local uint *room)
{
}

#elif GROUP_TREE

INLINE void merge_team(fold_t *state, const team_t *team, const stage_t *stage, __local uint *room)
{
    for (uint keep = team->lanes / 2; keep >= 1; keep /= 2) {
        if (team->lane >= keep && team->lane < 2 * keep)
            publish(state, team->item, get_local_size(0), room);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (team->lane < keep)
            merge_published(state, team->item + keep * team->across, room);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

#else

INLINE void merge_team(fold_t *state, const team_t *team, const stage_t *stage, __local uint *room)
{
    const uint span = team->lanes * team->across;
    const uint width = min(span, subgroup_width(stage));
    for (uint distance = team->across; distance < width; distance *= 2) {
        fold_t other;
        exchange(&other, state, distance, room);
        fold_merge(state, &other);
    }

    /* Native subgroups may be narrower than the planner took them to be, so
     * the subgroup strategy also needs this step with them. */
#if STRATEGY == STRATEGY_GROUP || EXCHANGE == EXCHANGE_SUBGROUPS
    const uint apart = max(width, team->across);
    /* A loop that runs at most once, since POCL has miscompiled barriers under an if. */
    for (bool pending = apart < span; pending; pending = false) {
        if ((team->item & (apart - 1)) < team->across)
            publish(state, team->item, get_local_size(0), room);
        barrier(CLK_LOCAL_MEM_FENCE);
        _Pragma("nounroll") for (uint distance = apart; distance < (team->lane ? 0 : span); distance += apart)
            merge_published(state, team->item + distance, room);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#endif
}

#endif
