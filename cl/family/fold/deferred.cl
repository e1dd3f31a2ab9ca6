/* Finishes a fold whose inner reduced axes were deferred. It merges the states of their places, in a
 * fixed order. */
/* Needs: no defines. */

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
