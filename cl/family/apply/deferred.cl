/* Finishes the states of an apply whose inner reduced axes were deferred, as family/fold/deferred.cl
 * does. Each slice's state then takes the place of those of its columns, where the last launch finds it. */
/* Needs: COLUMNS. */

IN_TEAM void put_place(const fold_t *state, __global fold_t *states, number_t number, table_t table, const geometry_t *g)
{
    const spot_t spot = find_place(number, table, g);
#if COLUMNS == 1
    states[spot.offset] = *state;
#else
    UNROLLED for (int column = 0; column < COLUMNS; column++) {
        const ulong to = spot.offset + column * g->source[0].column_stride;
        if (spot.coordinate * COLUMNS + column < g->columns)
            fold_store_column(states + to / COLUMNS, to % COLUMNS, state, column);
    }
#endif
}

AROUND_TEAM void share_places(__global fold_t *states, __local uint *room, const team_t team, const sink_t sink,
                              const grid_t grid, const geometry_t geometry)
{
    const number_t workers = geometry.workers;
    _Pragma("nounroll") for (uint round = 0; round < grid.rounds; round++) {
        const number_t worker = worker_of(&team, round), places = worker < workers ? grid.splits : 0;
        fold_t state = fold_identity();
        _Pragma("nounroll") for (number_t place = team.lane; place < places; place += team.lanes)
            take_place(&state, states, place * workers + worker, sink.table, &geometry);
        merge_team_for_all(&state, &team, &grid, room);
        if (places && team.lane == 0)
            fold_write(&state, &sink, worker, geometry.length, &geometry);
        _Pragma("nounroll") for (number_t place = team.lane; place < places; place += team.lanes)
            put_place(&state, states, place * workers + worker, sink.table, &geometry);
    }
}

__kernel void merge_deferred(PARAMETERS)
{
    const sink_t sink = SINK;
    share_places((__global fold_t *)scratch, team_room(room, 0), join_team(item_number(), &grid), sink, grid, geometry);
}
