/* The kernels that fill the tables of tables.cl, and merge them. */
/* Needs: LOCAL_TABLES. */

/* A CPU takes several neighbouring slices through so many tiles each, while those are in its cache. */
#define PANEL_TILES 16

OUTLINE void fill_table(const team_t team, number_t slice, range_t range, __global fold_t *table, __local uint *words,
                        input_t in, table_t axes, edges_t edges, const bins_t bins, const geometry_t g)
{
    taker_t taker = {table + cell_of(slice, 0, &bins), words, edges, &bins};
    fold_t state = fold_identity();
    _Pragma("unroll 1") for (uint bin = 0; LOCAL_TABLES && bin < bins.count; bin++)
        put_state(&state, &taker, bin);
    take_range(&taker, in, slice, range, &team, axes, &g);
    _Pragma("unroll 1") for (uint bin = 0; LOCAL_TABLES && bin < bins.count; bin++) {
        get_state(&state, &taker, bin);
        taker.table[bin * bins.bin_step] = state;
    }
}

__kernel void fill_tables(BINS_PARAMETERS)
{
    const team_t team = join_team(get_local_id(0), &grid);
    const range_t all = tiles_of(split_of(&grid), &grid, &geometry);
    __global fold_t *states = (__global fold_t *)scratch + ((ulong)split_of(&grid) * team.lanes + team.lane) * bins.cells;
    range_t range = {all.begin, all.begin};
    do {
        range.begin = range.end;
        range.end = grid.rounds > 1 ? min(range.begin + PANEL_TILES, all.end) : all.end;
        _Pragma("unroll 1") for (uint round = 0; round < grid.rounds && worker_of(&team, round) < geometry.workers; round++)
            fill_table(team, worker_of(&team, round), range, states, (__local uint *)room + team.item, INPUTS_OF_KERNEL,
                       table, edges, bins, geometry);
    } while (range.end < all.end);
}

/* Merges `step` tables into the first of every FAN. */
__kernel void merge_tables(BINS_PARAMETERS)
{
    const uint kept = (bins.step + FAN - 1) / FAN;
    FOR_JOBS(job, (ulong)kept * bins.cells) {
        __global fold_t *first = (__global fold_t *)scratch + job;
        fold_t state;
        load_state(&state, first);
        take_splits(&state, first, kept, bins.step - job / bins.cells, kept, bins.cells);
        *first = state;
    }
}
