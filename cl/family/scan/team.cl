/* Gives each lane of a team the state of all the lanes up to it, through local memory. */
/* Needs: no defines. */

/* Lays a group out as rows of `across` work-items, with a team in each column. Those of a last, short row
 * have a lane that is no less than `lanes`. */
INLINE team_t join_rows_of(uint across, uint items)
{
    team_t team = {0};
    team.item = get_local_id(0);
    team.across = team.teams = across;
    team.lanes = items / across;
    team.lane = team.item / across;
    team.number = team.item - team.lane * across;
    return team;
}

IN_TEAM void merge_after_published(fold_t *state, uint item, bool lightly, const __local uint *room)
{
    fold_t earlier;
    read_published(&earlier, item, room);
    merge_after(state, &earlier, lightly);
}

/* A lane's state takes in those of the `reach` lanes before it, in order, and is then published. The lanes
 * that it reaches must reach back just as far. The whole group calls this, with the same `most` reach.
 * The states of single lanes may be merged `lightly`, which rounds a sum once more in each step. */
INLINE void scan_team(fold_t *state, uint reach, uint most, bool lightly, const team_t *team, __local uint *room)
{
    publish(state, team->item, room);
    MEET(CLK_LOCAL_MEM_FENCE);
    _Pragma("nounroll") for (uint apart = 1; apart <= most; apart *= 2) {
        if (apart <= reach)
            merge_after_published(state, team->item - apart * team->across, lightly, room);
        MEET(CLK_LOCAL_MEM_FENCE);
        publish(state, team->item, room);
        MEET(CLK_LOCAL_MEM_FENCE);
    }
}
