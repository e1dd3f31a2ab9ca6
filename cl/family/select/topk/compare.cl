/* Ranks a list of a few thousand entries by comparing all pairs. That is far more work than sorting, but
 * the whole device can share it in one launch. */
/* Needs: no defines. */

/* A group for every COMPARED entries of each row's list. Local memory has a count for each of those. */
__kernel void compare_entries(TOPK_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    const sink_t sink = SINK;
    const ulong row = grid.first_batch + get_group_id(0);
    const __global radix_t *radix = row_radix(scratch, &grid);
    const __global entry_t *from = (const __global entry_t *)scratch + lists.from + row * lists.from_width;
    const uint size = lists.from_gathered ? radix->sifted : lists.from_width;
    const uint first = split_of(&grid) * COMPARED, item = get_local_id(0), items = get_local_size(0);
    if ((lists.from_gathered && !is_sifted(radix, &lists)) || first >= max(size, (uint)lists.to_width))
        return;

    __local uint *ranks = (__local uint *)room;
    for (uint i = item; i < COMPARED; i += items)
        ranks[i] = 0;
    entry_t mine[COMPARED];
    uint beaten[COMPARED];
    UNROLLED for (uint i = 0; i < COMPARED; i++) {
        mine[i] = first + i < size ? from[first + i] : NO_ENTRY;
        beaten[i] = 0;
    }
    _Pragma("unroll 4") for (uint place = item; place < size; place += items) {
        const entry_t other = from[place];
        /* Only missing entries tie. */
        UNROLLED for (uint i = 0; i < COMPARED; i++)
            beaten[i] += beats(other, mine[i]) || (is_missing(other) && is_missing(mine[i]) && place < first + i);
    }
    MEET(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (uint i = 0; i < COMPARED; i++)
        atomic_add(ranks + i, beaten[i]);
    MEET(CLK_LOCAL_MEM_FENCE);
    __global entry_t *list = (__global entry_t *)scratch + lists.to + row * lists.to_width;
    for (uint i = item; i < COMPARED; i += items) {
        const bool exists = first + i < size;
        const uint rank = exists ? ranks[i] : first + i;
        if (rank < lists.to_width)
            emit(exists ? from[first + i] : NO_ENTRY, row, rank, list, &sink, &lists, &geometry);
    }
}
