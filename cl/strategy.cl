/* Merges states in a fixed order. merge_team() merges a team's into its lane 0,
 * and every work-item of the group calls it. */

/* Merges every `step`-th of a worker's states, from `split` on. */
IN_TEAM void take_splits(fold_t *state, const __global fold_t *states, uint split, uint splits,
                         uint step, ulong workers)
{
#if !ON_CPU && STATE_BYTES <= 32
    /* This launch is all latency: keep several loads in flight. */
    _Pragma("nounroll") for (; split + 3 * step < splits; split += 4 * step) {
        fold_t part[4];
        UNROLLED for (int i = 0; i < 4; i++)
            part[i] = states[(split + i * step) * workers];
        fold_merge(&part[0], &part[1]);
        fold_merge(&part[2], &part[3]);
        fold_merge(&part[0], &part[2]);
        fold_merge(state, &part[0]);
    }
#endif
    _Pragma("nounroll") for (; split < splits; split += step) {
        const fold_t part = states[split * workers];
        fold_merge(state, &part);
    }
}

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
