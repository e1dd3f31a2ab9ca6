/* merge_team() merges a team's states, in a fixed order, into its lane 0.
 * Every work-item of the group calls it. */

#if STRATEGY == STRATEGY_ITEM

INLINE fold_t merge_team(fold_t state, const team_t *team, const stage_t *stage, __local uint *room)
{
    return state;
}

#elif GROUP_TREE

INLINE fold_t merge_team(fold_t state, const team_t *team, const stage_t *stage, __local uint *room)
{
    for (uint keep = team->lanes / 2; keep >= 1; keep /= 2) {
        if (team->lane >= keep && team->lane < 2 * keep)
            publish(state, team->item, room);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (team->lane < keep)
            state = fold_merge(state, published(team->item + keep * team->across, room));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return state;
}

#else

INLINE fold_t merge_team(fold_t state, const team_t *team, const stage_t *stage, __local uint *room)
{
    const uint span = team->lanes * team->across;
    const uint width = min(span, subgroup_width(stage));
    for (uint distance = team->across; distance < width; distance *= 2)
        state = fold_merge(state, exchange(state, distance, room));

    /* Native subgroups may be narrower than the planner took them to be, so
     * the subgroup strategy also needs this step with them. */
#if STRATEGY == STRATEGY_GROUP || EXCHANGE == EXCHANGE_SUBGROUPS
    const uint apart = max(width, team->across);
    /* A loop that runs at most once, since POCL has miscompiled barriers under an if. */
    for (bool pending = apart < span; pending; pending = false) {
        if ((team->item & (apart - 1)) < team->across)
            publish(state, team->item, room);
        barrier(CLK_LOCAL_MEM_FENCE);
        _Pragma("nounroll") for (uint distance = apart; distance < (team->lane ? 0 : span); distance += apart)
            state = fold_merge(state, published(team->item + distance, room));
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#endif
    return state;
}

#endif
