/* Merges a team's states by a tree in local memory. */
/* Needs: no defines. */

INLINE void merge_team(fold_t *state, const team_t *team, const grid_t *grid, __local uint *room)
{
    for (uint keep = team->lanes / 2; keep >= 1; keep /= 2) {
        if (team->lane >= keep && team->lane < 2 * keep)
            publish(state, team->item, room);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (team->lane < keep)
            merge_published(state, team->item + keep * team->across, room);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Neighbours pair off first, which scatters the busy lanes. */
INLINE void merge_team_in_order(fold_t *state, const team_t *team, const grid_t *grid, __local uint *room)
{
    for (uint apart = 1; apart < team->lanes; apart *= 2) {
        const uint place = team->lane & (2 * apart - 1);
        if (place == apart)
            publish(state, team->item, room);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (place == 0)
            merge_published(state, team->item + apart * team->across, room);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void tell_team(fold_t *state, const team_t *team, const grid_t *grid, __local uint *room)
{
    tell_by_publishing(state, team, room);
}
