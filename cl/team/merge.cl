/* Merges states, always in a fixed order. One of the files merge_*.cl comes first, and defines
 * these, which every work-item of the group calls:
 *   merge_team()            merges a team's states into its lane 0
 *   merge_team_in_order()   the same, with lower lanes always on the left of a merge
 *   tell_team()             gives every lane the state of lane 0 */
/* Needs: BREAKS_STATE_LOADS, ON_CPU, STATE_BYTES. */

/* Leaves the same bits in every lane. */
INLINE void merge_team_for_all(fold_t *state, const team_t *team, const grid_t *grid, __local uint *room)
{
    merge_team(state, team, grid, room);
    tell_team(state, team, grid, room);
}

INLINE void load_state(fold_t *state, const __global fold_t *from)
{
#if BREAKS_STATE_LOADS
    /* Not through a words_t: Mesa drops stores to a union that is then copied and filled again. */
    EACH_WORD(((uint *)state)[w] = ((const __global uint *)from)[w]);
#else
    *state = *from;
#endif
}

/* Merges every `step`-th of a worker's states, from `split` on. */
IN_TEAM void take_splits(fold_t *state, const __global fold_t *states, uint split, uint splits,
                         uint step, ulong workers)
{
#if !ON_CPU && STATE_BYTES <= 32
    /* This launch is all latency: keep several loads in flight. */
    _Pragma("nounroll") for (; split + 3 * step < splits; split += 4 * step) {
        fold_t part[4];
        UNROLLED for (int i = 0; i < 4; i++)
            load_state(&part[i], &states[(split + i * step) * workers]);
        fold_merge(&part[0], &part[1]);
        fold_merge(&part[2], &part[3]);
        fold_merge(&part[0], &part[2]);
        fold_merge(state, &part[0]);
    }
#endif
    _Pragma("nounroll") for (; split < splits; split += step) {
        fold_t part;
        load_state(&part, &states[split * workers]);
        fold_merge(state, &part);
    }
}
