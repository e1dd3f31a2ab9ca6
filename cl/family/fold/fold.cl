/* The kernel where teams take workers in rounds, reading straight from global memory. */
/* Needs: MERGE_EACH_STEP, READS_ALONE, WHOLE_SLICES. */

AROUND_TEAM void fold_rounds(input_t in, __global fold_t *scratch, __local uint *room, const team_t team,
                             number_t split, const sink_t sink, const grid_t grid,
                             const geometry_t geometry)
{
    const geometry_t *g = &geometry;
    const seat_t seat = seat_in(&team, g);
    const uint lane = seat.lane, part = seat.part, abreast = seat.abreast;
    const range_t range = tiles_of(split, &grid, g);

    _Pragma("nounroll") for (uint round = 0; round < grid.rounds; round++) {
        const number_t worker = worker_of(&team, round);
        const bool busy = worker < (number_t)g->workers;
        if (READS_ALONE && !busy)
            return;
        const place_t input = find_input(busy ? worker : 0, g, sink.table);
        const number_t end = busy ? range.end : 0;
        fold_t state = fold_identity();
#if MERGE_EACH_STEP
        for (number_t step = range.begin; step < range.end; step += abreast) {
            fold_t taken = fold_identity();
            take_tiles(&taken, in, input, step + part, min(step + abreast, end), lane, abreast, g, sink.table);
            merge_team(&taken, &team, &grid, room);
            fold_merge(&state, &taken);
        }
#elif WHOLE_SLICES
        take_tile(&state, in, input, find_tile(0, g, sink.table), 0, g);
#else
        take_tiles(&state, in, input, range.begin + part, end, lane, abreast, g, sink.table);
        merge_team(&state, &team, &grid, room);
#endif
        if (busy && team.lane == 0)
            deliver(&state, worker, split, scratch, &sink, &grid, g);
    }
}

__kernel void fold(PARAMETERS)
{
    const sink_t sink = SINK;
    const team_t team = join_team(item_number(), &grid);
    fold_rounds(INPUTS_OF_KERNEL, (__global fold_t *)scratch, team_room(room, 0), team,
                split_of(&grid), sink, grid, geometry);
#if CAN_MERGE_AT_ONCE
    if (tickets && is_last_split(tickets, team_room(room, 0), &grid))
        merge_rounds((__global fold_t *)scratch, team_room(room, 0), team, sink, grid, geometry);
#endif
}
