/* The kernels that read a slice twice: for its state, and then for its results. A GPU goes backwards
 * the second time, so that it starts with what is still in the cache. */
/* Needs: DEFERS_AXES, ITEMS, ON_CPU, READS_ALONE, READS_RECORDS, ROWS, TAKES_SLICES,
 * TAKES_SPLITS, TARGETS, UNROLL. */

IN_TEAM void put_tiles(const fold_t *state, input_t in, place_t input, range_t range, seat_t seat, const sink_t *sink,
                       const geometry_t *g)
{
    terms_t terms;
    terms_of_state(&terms, state, g->length, g);
    const uint lanes_log2 = READS_ALONE ? 0 : g->run_lanes_log2;
    const offset_t tile_rows = UNROLL * ROWS << lanes_log2;
    const number_t first = range.begin + seat.part;
    const number_t count = (range.end - range.begin + (seat.abreast - 1 - seat.part)) >> (31 - clz(seat.abreast));
    _Pragma("nounroll") for (number_t done = 0; done < count;) {
        const tile_t tile = find_tile(first + (ON_CPU ? done : count - 1 - done) * seat.abreast, g, sink->table);
        const bool goes_on = ON_CPU && READS_ALONE && g->tile_axis == 0;
        const number_t tiles = goes_on ? min(count - done, (number_t)g->run_tiles - (number_t)tile.number) : 1;
        const cursor_t c = find_block(input, tile, 0, g);
        put_rows(&terms, in, c.start, tile.number ? c.row : 0, SMALLER(c.row + (offset_t)tiles * tile_rows, (offset_t)g->run_length),
                 seat.lane, lanes_log2, sink, g);
        done += tiles;
    }
}

#if TAKES_SLICES

AROUND_TEAM void apply_rounds(input_t in, __local uint *room, const team_t team, const sink_t sink, const grid_t grid,
                              geometry_t geometry)
{
    const geometry_t *g = &geometry;
    fix_strides(&geometry);
    const seat_t seat = seat_in(&team, g);
    _Pragma("nounroll") for (uint round = 0; round < grid.rounds; round++) {
        const number_t worker = worker_of(&team, round);
        const bool busy = worker < (number_t)g->workers;
        const place_t input = find_input(busy ? worker : 0, g, sink.table);
        const range_t range = {0, busy ? g->tiles : 0};
        fold_t state = fold_identity();
        take_tiles(&state, in, input, seat.part, range.end, seat.lane, seat.abreast, g, sink.table);
        merge_team_for_all(&state, &team, &grid, room);
        if (busy && team.lane == 0)
            fold_write(&state, &sink, worker, g->length, g);
        if (busy)
            put_tiles(&state, in, input, range, seat, &sink, g);
    }
}

/* A team does whole slices. ITEMS is 0 if a group may have any size. */
#if ITEMS
__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
#endif
__kernel void apply(PARAMETERS)
{
    const sink_t sink = SINK;
    apply_rounds(INPUTS_OF_KERNEL, team_room(room, 0), join_team(item_number(), &grid), sink, grid, geometry);
}

#endif

#if TAKES_SPLITS

OUTLINE void put_rounds(input_t in, const __global fold_t *states, const team_t team, number_t split, const sink_t sink,
                        const grid_t grid, geometry_t geometry)
{
    const geometry_t *g = &geometry;
    fix_strides(&geometry);
    _Pragma("nounroll") for (uint round = 0; round < grid.rounds && worker_of(&team, round) < (number_t)g->workers; round++) {
        const number_t worker = ON_CPU ? worker_of(&team, round) : (number_t)g->workers - 1 - worker_of(&team, round);
#if READS_RECORDS
        const __global ulong *records = (const __global ulong *)sink.data[TARGETS - 1];
        const fold_t state = fold_import(records + find_output(TARGETS - 1, &sink, worker, g).offset, g->length);
#else
        fold_t state;
        load_state(&state, &states[worker]);
        if (!DEFERS_AXES && split == 0 && team.lane == 0)
            fold_write(&state, &sink, worker, g->length, g);
#endif
        put_tiles(&state, in, find_input(worker, g, sink.table), tiles_of(split, &grid, g), seat_in(&team, g), &sink, g);
    }
}

/* A team does one split, once the launches of a fold have left each worker's state in scratch. In a
 * stream, the states are records instead, and the geometry's length is that of the whole slice. */
__kernel void apply_splits(PARAMETERS)
{
    const sink_t sink = SINK;
    put_rounds(INPUTS_OF_KERNEL, (const __global fold_t *)scratch, join_team(get_local_id(0), &grid),
               ON_CPU ? split_of(&grid) : grid.splits - 1 - split_of(&grid), sink, grid, geometry);
}

#endif
