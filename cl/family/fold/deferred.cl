/* Finishes a fold whose inner reduced axes were deferred: the launches before took them for kept
 * ones, and left a state for each of their places. This merges those, in a fixed order.
 *
 * Its geometry has those states for an input, and counts offsets in columns. The deferred axes come
 * after the kept ones, and grid.splits is the number of their places. */
/* Needs: COLUMNS. */

/* The states of one worker's outputs at one place. */
IN_TEAM void take_place(fold_t *state, const __global fold_t *states, number_t number, table_t table,
                        const geometry_t *g)
{
    const spot_t spot = find_worker(number, g->source[0].kept_stride[0], g->source[0].kept_stride[1], AXIS_WORDS, g, table);
#if COLUMNS == 1
    fold_t part;
    load_state(&part, &states[spot.offset]);
#else
    const int columns = min(g->columns - spot.coordinate * COLUMNS, (long)COLUMNS);
    fold_t part = fold_identity();
    _Pragma("nounroll") for (int column = 0; column < columns; column++) {
        const ulong from = spot.offset + column * g->source[0].column_stride;
        fold_copy_column(&part, column, states + from / COLUMNS, from % COLUMNS);
    }
#endif
    fold_merge(state, &part);
}

AROUND_TEAM void merge_places(const __global fold_t *states, __local uint *room, const team_t team,
                              const sink_t sink, const grid_t grid, const geometry_t geometry)
{
    const number_t workers = geometry.workers;
    _Pragma("nounroll") for (uint round = 0; round < grid.rounds; round++) {
        const number_t worker = worker_of(&team, round), places = worker < workers ? grid.splits : 0;
        fold_t state = fold_identity();
        _Pragma("nounroll") for (number_t place = team.lane; place < places; place += team.lanes)
            take_place(&state, states, place * workers + worker, sink.table, &geometry);
        merge_team(&state, &team, &grid, room);
        if (places && team.lane == 0)
            fold_write(&state, &sink, worker, geometry.length, &geometry);
    }
}

__kernel void merge_deferred(PARAMETERS)
{
    const sink_t sink = SINK;
    merge_places((const __global fold_t *)scratch, team_room(room, 0), join_team(item_number(), &grid), sink, grid,
                 geometry);
}
