/* The kernels of every operator but top-k. `fold` reads the input. If the
 * work is split, it leaves states in scratch as [split][worker], and
 * `merge_splits` finishes. */

/* Any tile: its whole units, and then its edges one by one. A run's head is an
 * edge of its last tile. So are whole units too near the end of the view. */
INLINE void take_tile(fold_t *state, input_t in, offset_t input, tile_t tile, uint lane,
                      const geometry_t *g)
{
    const cursor_t c = find_block(input, tile, lane, g);
    const int whole = PACKED || (c.units > 0 && can_read(&c, c.units, g)) ? c.units : 0;
    const int own = c.units + (c.tail > 0);
    const int end = own + (c.head > 0 && lane == 0 && tile.number + 1 == (offset_t)g->run_tiles);
    block_t block;

    /* A GPU would wait for the first edge a second time if it came after the units. */
    const offset_t first_at = c.start + edge_row(&c, whole, own) * run_stride(g);
    const bool early = !ON_CPU && ROWS > 1 && LOAD != LOAD_GATHER && whole < end && can_fetch(first_at, first_at, g);
    RAW edge = 0;
    if (early)
        edge = fetch(in, first_at, g);
    if (whole) {
        read_block(&block, in, &c, c.units, g);
        fold_take(state, &block);
    }
#if VECTOR > 1 && !PACKED
    _Pragma("nounroll") for (int u = whole; u < end; u++) {
        const offset_t row = edge_row(&c, u, own);
        if (!early || u > whole)
            edge = fetch_edge(in, c.start + row * run_stride(g), g);
        make_edge(&block, edge, &c, row, g);
        fold_take(state, &block);
    }
#endif
}

/* Takes up to `most` tiles of one run that are sure to be full, with no check
 * but this one, and returns how many. */
INLINE number_t take_full_tiles(fold_t *state, input_t in, offset_t input, tile_t tile, number_t most,
                                uint lane, const geometry_t *g)
{
    const number_t full = g->full_tiles, count = min(most, full - min(full, (number_t)tile.number));
    cursor_t c = find_block(input, tile, lane, g);
    if (count == 0 || !can_read(&c, (offset_t)count * UNROLL, g))
        return 0;
    _Pragma("nounroll") for (number_t left = count; left > 0; left--) {
        block_t block;
        read_block(&block, in, &c, UNROLL, g);
        fold_take(state, &block);
        c.row += UNROLL * c.unit_rows;
    }
    return count;
}

/* Every `abreast`-th tile of a range. */
INLINE void take_tiles(fold_t *state, input_t in, offset_t input, number_t number, number_t end,
                       uint lane, uint abreast, const geometry_t *g, table_t table)
{
    if (ONE_RUN && number < end)
        number += take_full_tiles(state, in, input, find_tile(number, g, table), end - number, lane, g);
    _Pragma("nounroll") while (number < end) {
        const tile_t tile = find_tile(number, g, table);
        number_t taken = 0;
        if (!ONE_RUN && ON_CPU && abreast == 1 && g->tile_axis == 0)
            taken = take_full_tiles(state, in, input, tile, end - number, lane, g);
        if (!taken)
            take_tile(state, in, input, tile, lane, g);
        number += taken ? taken : abreast;
    }
}

INLINE void deliver(fold_t state, number_t worker, __global fold_t *states, const sink_t *sink,
                    const stage_t *stage, const geometry_t *g)
{
    if (stage->splits > 1)
        states[split_of(stage) * g->workers + worker] = state;
    else
        fold_write(state, sink, worker, g);
}

#if PANEL > 1

/* A CPU core walks a panel of neighbouring workers tile by tile, so that it
 * reads long stretches of memory even when the reduced axis is the outer one. */
__kernel void fold(PARAMETERS)
{
    const geometry_t *g = &geometry;
    const input_t in = buffer + g->base;
    const sink_t sink = SINK;
    const range_t range = tiles_of(&stage, g);
    const number_t first = (stage.first_batch * get_local_size(0) + get_global_id(0)) * stage.rounds;
    const number_t stop = min(first + stage.rounds, (number_t)g->workers);
    fold_t states[PANEL];
    offset_t inputs[PANEL];

    for (number_t worker = first; worker < stop; worker += PANEL) {
        const int count = (int)min(stop - worker, (number_t)PANEL);
        for (int p = 0; p < count; p++) {
            states[p] = fold_identity();
            inputs[p] = find_input(worker + p, g, table);
        }
        for (number_t number = range.begin; number < range.end; number++) {
            const tile_t tile = find_tile(number, g, table);
            for (int p = 0; p < count; p++)
                take_tile(&states[p], in, inputs[p], tile, 0, g);
        }
        for (int p = 0; p < count; p++)
            deliver(states[p], worker + p, (__global fold_t *)scratch, &sink, &stage, g);
    }
}

#else

__kernel void fold(PARAMETERS)
{
    const geometry_t *g = &geometry;
    const input_t in = buffer + g->base;
    const sink_t sink = SINK;
    const team_t team = join_team(item_number(), &stage);
    /* A team takes several tiles side by side when its runs are short. */
    const uint lane = ONE_RUN ? team.lane : team.lane & ((1u << g->run_lanes_log2) - 1);
    const uint part = ONE_RUN ? 0 : team.lane >> g->run_lanes_log2;
    const uint abreast = ONE_RUN || STRATEGY == STRATEGY_ITEM ? 1 : team.lanes >> g->run_lanes_log2;
    const range_t range = tiles_of(&stage, g);

    _Pragma("unroll 1") for (uint round = 0; round < stage.rounds; round++) {
        const number_t worker = worker_of(&team, round, &stage);
        const bool busy = worker < (number_t)g->workers;
        if (STRATEGY == STRATEGY_ITEM && !busy)
            return;
        const offset_t input = find_input(busy ? worker : 0, g, table);
        fold_t state = fold_identity();
#if MERGE_EACH_STEP
        for (number_t step = range.begin; step < range.end; step += abreast) {
            const number_t number = step + part;
            fold_t taken = fold_identity();
            if (busy && number < range.end)
                take_tile(&taken, in, input, find_tile(number, g, table), lane, g);
            state = fold_merge(state, merge_team(taken, &team, &stage, (__local uint *)room));
        }
#elif PACKED
        take_tile(&state, in, input, find_tile(0, g, table), 0, g);
#else
        take_tiles(&state, in, input, busy ? range.begin + part : range.end, range.end, lane, abreast, g, table);
        state = merge_team(state, &team, &stage, (__local uint *)room);
#endif
        if (busy && team.lane == 0)
            deliver(state, worker, (__global fold_t *)scratch, &sink, &stage, g);
    }
}

#endif

__kernel void merge_splits(PARAMETERS)
{
    const geometry_t *g = &geometry;
    const sink_t sink = SINK;
    const team_t team = join_team(item_number(), &stage);
    const __global fold_t *states = (const __global fold_t *)scratch;

    _Pragma("unroll 1") for (uint round = 0; round < stage.rounds; round++) {
        const number_t worker = worker_of(&team, round, &stage);
        const bool busy = worker < (number_t)g->workers;
        fold_t state = fold_identity();
        const uint splits = stage.splits;
        uint split = busy ? team.lane : splits;
#if !ON_CPU && STATE_BYTES <= 32
        /* This launch is all latency: keep several loads in flight. */
        _Pragma("unroll 1") for (; split + 3 * team.lanes < splits; split += 4 * team.lanes) {
            fold_t part[4];
            UNROLLED for (int i = 0; i < 4; i++)
                part[i] = states[(split + i * team.lanes) * g->workers + worker];
            state = fold_merge(state, fold_merge(fold_merge(part[0], part[1]), fold_merge(part[2], part[3])));
        }
#endif
        _Pragma("unroll 1") for (; split < splits; split += team.lanes)
            state = fold_merge(state, states[split * g->workers + worker]);
        state = merge_team(state, &team, &stage, (__local uint *)room);
        if (busy && team.lane == 0)
            fold_write(state, &sink, worker, g);
    }
}
