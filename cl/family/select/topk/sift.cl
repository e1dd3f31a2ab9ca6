/* Sifts a long row. A sample gives an entry that very likely has a few more than k above it, and one read
 * gathers those. If they are too few or too many, radix select or a team reads the row after all, so the
 * sample cannot change a result. */
/* Needs: UNROLL, VECTOR. */

INLINE __global radix_t *row_radix(__global uchar *scratch, const grid_t *grid)
{
    return (__global radix_t *)scratch + (grid->first_batch + get_group_id(0));
}

/* The row is cut into equal strata, and one element is drawn from each. A peak is the best of `span` of
 * those. Neighbouring strata go to different peaks, and so do those that a period of the data lines up. */
IN_TEAM entry_t draw_share(ulong job, input_t in, const team_t *team, table_t table, const lists_t *lists,
                           const geometry_t *g)
{
    const ulong peaks = lists->to_width, stratum = lists->stratum;
    const cursor_t c = find_block(find_input(job >> popcount(peaks - 1), g, table), tile_in_first_run(0, g), 0, g);
    entry_t peak = NO_ENTRY;
    _Pragma("unroll 8") for (uint i = team->lane; i < lists->span; i += team->lanes) {
        const ulong number = i * peaks + ((job + (scramble(i) >> 32)) & (peaks - 1));
        peak = higher(peak, entry_in_row(number * stratum + mul_hi(scramble(number), stratum), in, &c, g));
    }
    return peak;
}

/* A team for each peak, of which a row has a power of two. Local memory has an entry for each work-item. */
__kernel void sample_peaks(TOPK_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    const geometry_t copy = geometry; /* see core/parameters.cl */
    const team_t team = join_team(get_local_id(0), &grid);
    const ulong job = (grid.first_batch + get_group_id(0)) * team.teams + team.number;
    const bool busy = job < copy.workers * lists.to_width;
    __local entry_t *shares = (__local entry_t *)room + team.item;
    *shares = draw_share(busy ? job : 0, INPUTS_OF_KERNEL, &team, table, &lists, &copy);
    MEET(CLK_LOCAL_MEM_FENCE);
    if (team.lane != 0 || !busy)
        return;
    entry_t peak = NO_ENTRY;
    _Pragma("unroll 8") for (uint lane = 0; lane < team.lanes; lane++)
        peak = higher(peak, shares[lane]);
    ((__global entry_t *)scratch)[lists.to + job] = peak;
    if ((job & (lists.to_width - 1)) == 0) {
        __global radix_t *radix = (__global radix_t *)scratch + (job >> popcount(lists.to_width - 1));
        radix->sifted = radix->spilt = radix->is_whole = 0;
    }
}

/* Appends the entries that reach `last` to the row's list. False if some did not fit. */
INLINE bool gather_split(entry_t last, __global uint *size, input_t in, __global uchar *scratch, table_t table,
                         const grid_t *grid, const lists_t *lists, const geometry_t *g)
{
    const ulong row = grid->first_batch + get_group_id(0);
    __global entry_t *list = (__global entry_t *)scratch + lists->to + row * lists->to_width;
    const place_t input = find_input(row, g, table);
    const range_t range = tiles_of(split_of(grid), grid, g);
    for (number_t number = range.begin; number < range.end; number++) {
        cursor_t c;
        hits_t hits = read_hits(&c, in, input, number, get_local_id(0), true, LOWEST(KEY), last, g), found = 0;
        for (; hits; hits &= hits - 1) {
            const entry_t e = first_hit(hits, in, &c, g);
            if (!is_missing(e) && !beats(last, e))
                found |= hits & -hits;
        }
        /* Compilers make one atomic of a subgroup's, but only if all its work-items take part. */
        const bool are_dense = lists->to_width * 32 * UNROLL * VECTOR > 2 * g->length;
        uint place = found || are_dense ? atomic_add(size, (uint)popcount(found)) : 0;
        if ((ulong)place + popcount(found) > lists->to_width)
            return false;
        for (; found; found &= found - 1)
            list[place++] = first_hit(found, in, &c, g);
    }
    return true;
}

/* Gathers all that reach the last of the sample's best. */
__kernel void sift_row(TOPK_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    const geometry_t copy = geometry; /* see core/parameters.cl */
    const ulong row = grid.first_batch + get_group_id(0);
    __global radix_t *radix = row_radix(scratch, &grid);
    const entry_t last = ((const __global entry_t *)scratch)[lists.from + (row + 1) * lists.from_width - 1];
    if (!gather_split(last, &radix->sifted, INPUTS_OF_KERNEL, scratch, table, &grid, &lists, &copy))
        atomic_xchg(&radix->spilt, 1);
    if (is_missing(last) && split_of(&grid) == 0 && get_local_id(0) == 0)
        radix->is_whole = true;
}
