/* The kernels of every operator but top-k. `fold` reads the input. If the
 * work is split, it leaves states in scratch as [split][worker], and
 * `merge_splits` finishes. */

/* Any tile: its whole units, and then its edges one by one. A run's head is an
 * edge of its last tile. So are whole units too near the end of the view. */
INLINE void take_tile(fold_t *state, input_t in, offset_t input, tile_t tile, uint lane,
                      const geometry_t *g)
{
    const cursor_t c = find_block(input, tile, lane, g);
    block_t block;
    const bool has_head = c.head > 0 && lane == 0 && tile.number + 1 == (offset_t)g->run_tiles;
    if (c.tail > 0 || has_head)
        fetch_ahead(in + (c.tail > 0 ? unit_at(&c, c.units, g) : c.start));
    const int taken = PACKED || (c.units > 0 && can_read(&c, c.units, g)) ? c.units : 0;
    if (taken) {
        read_block(&block, in, &c, c.units, g);
        fold_take(state, &block);
    }
#if VECTOR > 1 && !PACKED
    const int own = c.units + (c.tail > 0);
    const int edges = own + has_head;
    _Pragma("nounroll") for (int u = taken; u < edges; u++) {
        read_edge(&block, in, &c, PEELS && u == own ? c.head - VECTOR : c.row + u * c.unit_rows, g);
        fold_take(state, &block);
    }
#endif
}

/* The tiles of a range that are sure to be full, with no check but this one.
 * Returns the first tile that is left. */
INLINE number_t take_full_tiles(fold_t *state, input_t in, offset_t input, range_t range, uint lane,
                                const geometry_t *g)
{
    const number_t end = min(range.end, (number_t)g->full_tiles);
    if (!ONE_RUN || range.begin >= end)
        return range.begin;
    const tile_t tile = {0, g->first_index, range.begin};
    cursor_t c = find_block(input, tile, lane, g);
    if (!can_read(&c, (int)(end - range.begin) * UNROLL, g))
        return range.begin;
    _Pragma("nounroll") for (number_t left = end - range.begin; left > 0; left--) {
        block_t block;
        read_block(&block, in, &c, UNROLL, g);
        fold_take(state, &block);
        c.row += UNROLL * c.unit_rows;
    }
    return end;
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
        /* A short slice keeps too few bytes in flight alone. */
        if (g->kept_rank == 1 && round + 1 < stage.rounds && worker + team.teams < (number_t)g->workers)
            fetch_ahead(in + min(input + (offset_t)(team.teams * g->kept[0].stride + lane * (ROWS * UNROLL) * run_stride(g)), (offset_t)g->last));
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
        number_t number = busy ? take_full_tiles(&state, in, input, range, lane, g) + part : range.end;
        _Pragma("unroll 1") for (; number < range.end; number += abreast)
            take_tile(&state, in, input, find_tile(number, g, table), lane, g);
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
