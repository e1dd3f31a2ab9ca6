/* The kernels of every operator but top-k. `fold` reads the input. If the
 * work is split, it leaves states in scratch as [split][worker], and
 * `merge_splits` finishes. */

INLINE void take_tile(fold_t *state, input_t in, long input, tile_t tile, uint lane,
                      const geometry_t *g)
{
    const cursor_t cursor = find_block(input, tile, lane, g);
    block_t block;
#if PACKED
    if (cursor.full)
        read_full(&block, in, &cursor, g);
    else
        read_partial(&block, in, &cursor, g);
    block.full = true;
    block.units = UNROLL;
    fold_take(state, &block);
#else
    if (cursor.full) {
        read_full(&block, in, &cursor, g);
        fold_take(state, &block);
    } else if (cursor.row < g->run_length) {
        read_partial(&block, in, &cursor, g);
        fold_take(state, &block);
    }
#endif
}

INLINE void deliver(fold_t state, ulong worker, __global fold_t *states, const sink_t *sink,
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
    const sink_t sink = SINK;
    const ulong begin = split_of(&stage) * stage.tiles_per_split;
    const ulong end = min(begin + stage.tiles_per_split, g->tiles);
    const ulong first = (stage.first_batch * get_local_size(0) + get_global_id(0)) * stage.rounds;
    const ulong stop = min(first + stage.rounds, g->workers);
    fold_t states[PANEL];
    long inputs[PANEL];

    for (ulong worker = first; worker < stop; worker += PANEL) {
        const int count = (int)min(stop - worker, (ulong)PANEL);
        for (int p = 0; p < count; p++) {
            states[p] = fold_identity();
            inputs[p] = find_input(worker + p, g, table);
        }
        for (ulong number = begin; number < end; number++) {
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
    const sink_t sink = SINK;
    const team_t team = join_team(item_number(), &stage);
    /* A team takes several tiles side by side when its runs are short. */
    const uint lane = team.lane & ((1u << g->run_lanes_log2) - 1);
    const uint abreast = STRATEGY == STRATEGY_ITEM ? 1 : team.lanes >> g->run_lanes_log2;
    const ulong begin = split_of(&stage) * stage.tiles_per_split;
    const ulong end = min(begin + stage.tiles_per_split, g->tiles);

    _Pragma("unroll 1") for (uint round = 0; round < stage.rounds; round++) {
        const ulong worker = worker_of(&team, round, &stage);
        const bool busy = worker < g->workers;
        if (STRATEGY == STRATEGY_ITEM && !busy)
            return;
        const long input = find_input(busy ? worker : 0, g, table);
        fold_t state = fold_identity();
#if MERGE_EACH_STEP
        for (ulong step = begin; step < end; step += abreast) {
            const ulong number = step + (team.lane >> g->run_lanes_log2);
            fold_t part = fold_identity();
            if (busy && number < end)
                take_tile(&part, in, input, find_tile(number, g, table), lane, g);
            state = fold_merge(state, merge_team(part, &team, &stage, (__local uint *)room));
        }
#elif PACKED
        take_tile(&state, in, input, find_tile(0, g, table), 0, g);
#else
        ulong number = busy ? begin + (team.lane >> g->run_lanes_log2) : end;
        _Pragma("unroll 1") for (; number < end; number += abreast)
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
        const ulong worker = worker_of(&team, round, &stage);
        const bool busy = worker < g->workers;
        fold_t state = fold_identity();
        ulong split = busy ? team.lane : stage.splits;
#if !ON_CPU && STATE_BYTES <= 32
        /* This launch is all latency: keep several loads in flight. */
        _Pragma("unroll 1") for (; split + 3 * team.lanes < stage.splits; split += 4 * team.lanes) {
            fold_t part[4];
            UNROLLED for (int i = 0; i < 4; i++)
                part[i] = states[(split + i * team.lanes) * g->workers + worker];
            state = fold_merge(state, fold_merge(fold_merge(part[0], part[1]), fold_merge(part[2], part[3])));
        }
#endif
        _Pragma("unroll 1") for (; split < stage.splits; split += team.lanes)
            state = fold_merge(state, states[split * g->workers + worker]);
        state = merge_team(state, &team, &stage, (__local uint *)room);
        if (busy && team.lane == 0)
            fold_write(state, &sink, worker, g);
    }
}
