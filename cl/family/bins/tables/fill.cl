/* The kernels that fill the tables of table.cl, and merge them. */
/* Needs: BINS_ARE_INNER, LOCAL_TABLES, ON_CPU. */

/* A CPU has one loop for labels in runs and one for scattered ones, and chooses again after so many tiles. */
#define LOOK_TILES 256

OUTLINE void fill_table(const team_t team, number_t slice, range_t range, __global fold_t *states, __local uint *words,
                        input_t in, table_t axes, constants_t restrict constants, const bins_t bins, const geometry_t g)
{
    const own_table_t own = {states + cell_of(slice, 0, &bins), words, bins.count, BINS_ARE_INNER ? 1 : bins.bin_step};
    scatter_t scattered;
    start_scatter(&scattered, own);
    edges_t edges;
    open_edges(&edges, constants, &bins);
    taker_t taker = {own, &scattered, &edges, &bins};
    fold_t state = fold_identity();
    _Pragma("unroll 1") for (uint bin = 0; LOCAL_TABLES && bin < bins.count; bin++)
        put_state(&state, own, bin);
    _Pragma("unroll 1") for (range_t part = {range.begin, range.begin}; part.end < range.end; part.begin = part.end) {
        part.end = ON_CPU ? min(part.begin + LOOK_TILES, range.end) : range.end;
        const bool has_objects = ON_CPU && taker.whole_blocks > LOOK_TILES / 4;
        taker.whole_blocks = 0;
        if (has_objects) {
            taker.expects_objects = true;
            take_range(&taker, in, slice, part, &team, axes, &g);
        } else {
            taker.expects_objects = false;
            take_range(&taker, in, slice, part, &team, axes, &g);
        }
    }
    end_scatter(&scattered, own);
    _Pragma("unroll 1") for (uint bin = 0; LOCAL_TABLES && bin < bins.count; bin++) {
        get_state(&state, own, bin);
        *state_at(own, bin) = state;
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
        range.end = !BINS_ARE_INNER && grid.rounds > 1 ? min(range.begin + PANEL_TILES / grid.rounds, all.end) : all.end;
        _Pragma("unroll 1") for (uint round = 0; round < grid.rounds && worker_of(&team, round) < geometry.workers; round++)
            fill_table(team, worker_of(&team, round), range, states, (__local uint *)room + team.item,
                       INPUTS_OF_KERNEL, table, constants, bins, geometry);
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
