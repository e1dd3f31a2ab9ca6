/* Top-k by a team for each row. It finds a floor from the whole row, lists the hits, and ranks those
 * once. If it HOLDS the row, it reads that once, into registers. Otherwise it reads it a second time for the
 * hits, backwards, so as to start with what is still in the cache. */
/* Needs: HOLDS, ITEMS, NVIDIA, PEAKS. */

/* NVIDIA runs a large group only if the kernel requires its size, but then ignores any limit on registers. */
#if !NVIDIA || ITEMS > 256
__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
#endif
__kernel void select_by_shortlist(TOPK_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    geometry_t copy = geometry, *g = &copy; /* see core/parameters.cl */
    const sink_t sink = SINK;
    const team_t team = join_fixed_team(get_local_id(0), &grid, g);
    row_t row;
    row.in = INPUTS_OF_KERNEL;
    row.exists = team.first_worker < g->workers;
    row.number = row.exists ? team.first_worker : 0;
    const place_t input = find_input(row.number, g, table);
    shortlist_t list = open_shortlist(room, lists.k, &team);
    prepare_work(&list, &team);

    keyed_t keys;
    KEY peaks[PEAKS];
    read_keys(&keys, row.in, input, 0, team.lane, true, g);
    find_peaks(peaks, &keys.block);
    row.cursor = keys.cursor;
    _Pragma("unroll 1") for (number_t step = 1; step < steps_in_row(g); step++) {
        KEY more[PEAKS];
        read_keys(&keys, row.in, input, step, team.lane, true, g);
        find_peaks(more, &keys.block);
        UNROLLED for (int p = 0; p < PEAKS; p++)
            peaks[p] = max(peaks[p], more[p]);
    }
    MEET(CLK_LOCAL_MEM_FENCE);
    KEY floor = find_floor(&list, peaks, &team);

    bool fits = true;
    _Pragma("unroll 1") for (number_t step = steps_in_row(g); step > 0; step--) {
        if (!HOLDS)
            read_keys(&keys, row.in, input, step - 1, team.lane, true, g);
        fits &= list_hits(&list, hits_of(&keys, floor), &keys.cursor);
    }
    const bool is_flooded = any_in_group(&list.poll, !fits);
    uint size = is_flooded ? 0 : list.notes->size;
    ONCE_IF(is_flooded)
        size = drain_flood(&list, &floor, &row, &team, &sink, &lists, g);
    store_ranks(&list, size, floor, &row, &team, &sink, &lists, g);
}
