/* Ranks a list of a few thousand entries by comparing all pairs. That is far more work than sorting, but
 * the whole device can share it in one launch. */
/* Needs: ITEMS. */

/* A group for every COMPARED places of each row's list. Local memory has a count for each of those. */
INLINE void compare_share(uint size, bool stores, __global uchar *scratch, const sink_t *sink, __local ulong2 *room,
                          const grid_t *grid, const lists_t *lists, const geometry_t *g)
{
    const ulong row = grid->first_batch + get_group_id(0);
    const __global entry_t *from = (const __global entry_t *)scratch + lists->from + row * lists->from_width;
    const uint first = split_of(grid) * COMPARED, item = get_local_id(0);
    __local uint *ranks = (__local uint *)room;
    for (uint i = item; i < COMPARED; i += ITEMS)
        ranks[i] = 0;
    entry_t mine[COMPARED];
    uint beaten[COMPARED];
    UNROLLED for (uint i = 0; i < COMPARED; i++) {
        mine[i] = first + i < size ? from[first + i] : NO_ENTRY;
        beaten[i] = 0;
    }
    _Pragma("unroll 4") for (uint place = item; place < size; place += ITEMS) {
        const entry_t other = from[place];
        /* Only missing entries tie. */
        UNROLLED for (uint i = 0; i < COMPARED; i++)
            beaten[i] += beats(other, mine[i]) || (is_missing(other) && is_missing(mine[i]) && place < first + i);
    }
    MEET(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (uint i = 0; i < COMPARED; i++)
        atomic_add(ranks + i, beaten[i]);
    MEET(CLK_LOCAL_MEM_FENCE);
    __global entry_t *list = (__global entry_t *)scratch + lists->to + row * lists->to_width;
    for (uint i = item; i < COMPARED; i += ITEMS) {
        const bool exists = first + i < size;
        const uint rank = exists ? ranks[i] : first + i;
        if (stores && rank < lists->to_width)
            emit(exists ? from[first + i] : NO_ENTRY, row, rank, list, sink, lists, g);
    }
}

__kernel void rank_peaks(TOPK_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    const sink_t sink = SINK;
    compare_share(lists.from_width, true, scratch, &sink, room, &grid, &lists, &geometry);
}

/* If the sample has misled, a row's first group selects from all of it instead, as one team. */
__kernel void rank_sifted(TOPK_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    geometry_t copy = geometry; /* see core/parameters.cl */
    const sink_t sink = SINK;
    const __global radix_t *radix = row_radix(scratch, &grid);
    const bool is_good = is_sifted(radix, &lists);
    if (split_of(&grid) * COMPARED >= (is_good ? max(radix->sifted, (uint)lists.k) : 1))
        return;
    compare_share(is_good ? radix->sifted : 0, is_good, scratch, &sink, room, &grid, &lists, &copy);
    MEET(CLK_LOCAL_MEM_FENCE);
    /* POCL miscompiles barriers under a condition, but not in a loop of no rounds. */
    grid_t fallback = grid;
    fallback.rounds = !is_good;
    const team_t team = join_team(get_local_id(0), &grid);
    select_rows(false, team, 0, INPUTS_OF_KERNEL, scratch, &sink, room, &fallback, &lists, &copy);
}
