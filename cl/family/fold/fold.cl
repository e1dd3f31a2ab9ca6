/* Reduces each slice to one result for each operator. If the work is split, it
 * leaves states in scratch as [split][worker], for splits.cl to finish. */
/* Needs: FIRST_TILE_APART, MERGE_EACH_STEP, ONE_RUN, ON_CPU, PACKED, PANEL, PEELS, READS_ALONE,
 * READS_TOGETHER, UNROLL, VECTOR. */

/* Any tile: its whole vectors, and then its edges one by one. A run's head is an
 * edge of its last tile. So are whole vectors too near the end of the view. */
INLINE void take_tile(fold_t *state, input_t in, place_t input, tile_t tile, uint lane,
                      const geometry_t *g)
{
    const cursor_t c = find_block(input, tile, lane, g);
    const int whole = PACKED || (c.vectors > 0 && can_read(&c, c.vectors, g)) ? c.vectors : 0;
    const int mine = c.vectors + (c.tail > 0);
    const int end = mine + (c.head > 0 && lane == 0 && tile.number + 1 == (offset_t)g->run_tiles);
    block_t block;
    if (whole) {
        read_block(&block, in, &c, c.vectors, g);
        fold_take(state, &block);
    }
#if VECTOR > 1 && !PACKED
    _Pragma("nounroll") for (int v = whole; v < end; v++) {
        read_edge(&block, in, &c, PEELS && v == mine ? c.head - VECTOR : c.row + v * c.spacing, 0, g->run_length, g);
        fold_take(state, &block);
    }
#endif
}

/* Takes up to `most` tiles of one run that are sure to be full, with no check
 * but this one, and returns how many. */
INLINE number_t take_full_tiles(fold_t *state, input_t in, place_t input, tile_t tile, number_t most,
                                uint lane, const geometry_t *g)
{
    const number_t full = g->full_tiles;
    number_t count = min(most, full - min(full, (number_t)tile.number));
    cursor_t c = find_block(input, tile, lane, g);
    /* A work-item at the end of the view leaves only its last tile. If it left
     * them all, its neighbours would wait for it to read them alone. */
    count -= count > 0 && !can_read(&c, (offset_t)count * UNROLL, g);
    if (count == 0 || !can_read(&c, (offset_t)count * UNROLL, g))
        return 0;
    _Pragma("nounroll") for (number_t left = count; left > 0; left--) {
        block_t block;
        read_block(&block, in, &c, UNROLL, g);
        fold_take(state, &block);
        c.row += UNROLL * c.spacing;
    }
    return count;
}

/* Every `abreast`-th tile of a range. For the reason above, all take the first tile
 * apart if shifted loads would reach before the view. */
IN_TEAM void take_tiles(fold_t *state, input_t in, place_t input, number_t number, number_t end,
                       uint lane, uint abreast, const geometry_t *g, table_t table)
{
    if (ONE_RUN && !MERGE_EACH_STEP && !FIRST_TILE_APART && number < end)
        number += take_full_tiles(state, in, input, find_tile(number, g, table), end - number, lane, g);
    _Pragma("nounroll") while (number < end) {
        const tile_t tile = find_tile(number, g, table);
        number_t taken = 0;
        if (ONE_RUN ? FIRST_TILE_APART && number > 0 : ON_CPU && READS_ALONE && g->tile_axis == 0)
            taken = take_full_tiles(state, in, input, tile, end - number, lane, g);
        if (!taken)
            take_tile(state, in, input, tile, lane, g);
        number += taken ? taken : abreast;
    }
}

/* The same, with every work-item of the group in step, for readers that work together. */
INLINE void take_tiles_together(fold_t *state, input_t in, place_t input, range_t range, bool busy, uint part,
                                uint lane, uint abreast, const team_t *team, const geometry_t *g, table_t table)
{
    _Pragma("nounroll") for (number_t step = range.begin; step < range.end; step += abreast) {
        const bool has_tile = busy && step + part < range.end;
        const tile_t tile = find_tile(has_tile ? step + part : 0, g, table);
        const cursor_t c = find_block(input, tile, lane, g);
        prepare_tile(&in, &c, has_tile, team, g);
        if (has_tile)
            take_tile(state, in, input, tile, lane, g);
    }
}

INLINE void deliver(const fold_t *state, number_t worker, number_t split, __global fold_t *states,
                    const sink_t *sink, const grid_t *grid, const geometry_t *g)
{
    if (grid->splits > 1)
        states[(ulong)split * g->workers + worker] = *state;
    else
        fold_write(state, sink, worker, g->length, g);
}

#if PANEL > 1

/* A CPU core walks a panel of neighbouring workers tile by tile, so that it
 * reads long stretches of memory even when the reduced axis is the outer one. */
OUTLINE void fold_panels(input_t in, __global fold_t *scratch, number_t first, number_t split,
                         const sink_t sink, const grid_t grid, const geometry_t geometry)
{
    const geometry_t *g = &geometry;
    const range_t range = tiles_of(split, &grid, g);
    const number_t stop = min(first + grid.rounds, (number_t)g->workers);
    fold_t states[PANEL];
    place_t inputs[PANEL];

    for (number_t worker = first; worker < stop; worker += PANEL) {
        const int count = (int)min(stop - worker, (number_t)PANEL);
        _Pragma("nounroll") for (int p = 0; p < count; p++) {
            states[p] = fold_identity();
            inputs[p] = find_input(worker + p, g, sink.table);
        }
        for (number_t number = range.begin; number < range.end; number++) {
            const tile_t tile = find_tile(number, g, sink.table);
            for (int p = 0; p < count; p++)
                take_tile(&states[p], in, inputs[p], tile, 0, g);
        }
        _Pragma("nounroll") for (int p = 0; p < count; p++)
            deliver(&states[p], worker + p, split, scratch, &sink, &grid, g);
    }
}

__kernel void fold(PARAMETERS)
{
    const sink_t sink = SINK;
    const number_t item = grid.first_batch * get_local_size(0) + get_global_id(0);
    fold_panels(INPUTS_OF_KERNEL, (__global fold_t *)scratch, item * grid.rounds, split_of(&grid),
                sink, grid, geometry);
}

#else

AROUND_TEAM void fold_rounds(input_t in, __global fold_t *scratch, __local uint *room, const team_t team,
                             number_t split, const sink_t sink, const grid_t grid,
                             const geometry_t geometry)
{
    const geometry_t *g = &geometry;
    /* A team takes several tiles side by side when its runs are short. */
    const bool parts = !ONE_RUN && !READS_ALONE;
    const uint lane = parts ? team.lane & ((1u << g->run_lanes_log2) - 1) : team.lane;
    const uint part = parts ? team.lane >> g->run_lanes_log2 : 0;
    const uint abreast = parts ? team.lanes >> g->run_lanes_log2 : 1;
    const range_t range = tiles_of(split, &grid, g);

    _Pragma("nounroll") for (uint round = 0; round < grid.rounds; round++) {
        const number_t worker = worker_of(&team, round);
        const bool busy = worker < (number_t)g->workers;
        if (READS_ALONE && !busy)
            return;
        const place_t input = find_input(busy ? worker : 0, g, sink.table);
        const number_t end = busy ? range.end : 0;
        fold_t state = fold_identity();
#if READS_TOGETHER
        take_tiles_together(&state, in, input, range, busy, part, lane, abreast, &team, g, sink.table);
        merge_team(&state, &team, &grid, room);
#elif MERGE_EACH_STEP
        for (number_t step = range.begin; step < range.end; step += abreast) {
            fold_t taken = fold_identity();
            take_tiles(&taken, in, input, step + part, min(step + abreast, end), lane, abreast, g, sink.table);
            merge_team(&taken, &team, &grid, room);
            fold_merge(&state, &taken);
        }
#elif PACKED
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
        merge_rounds((const __global fold_t *)scratch, team_room(room, 0), team, sink, grid, geometry);
#endif
}

#endif
