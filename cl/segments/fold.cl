/* Reduces the segments of each share. */

/* One lane's blocks of a piece. A lane that is alone on a GPU masks every block,
 * so that its neighbours, on other segments, run the same instructions. */
IN_TEAM void take_piece(fold_t *state, input_t in, place_t input, const piece_t *piece, uint lane,
                        uint lanes_log2, bool masks_all, const geometry_t *g)
{
    cursor_t c = {input, -(INDEX)piece->zero};
    c.unit_rows = ROWS << lanes_log2;
    c.row = piece->begin + lane * ROWS - (PEELS ? (input.of[LEAD] + piece->begin) & (VECTOR - 1) : 0);
    _Pragma("nounroll") for (const offset_t end = piece->begin < piece->end ? piece->end : c.row; c.row < end;) {
        const uint rows = SMALLER(end - c.row, (offset_t)(UNROLL * c.unit_rows));
        const bool full = rows >= (UNROLL - 1) * c.unit_rows + ROWS && c.row >= piece->begin;
        int units = ((rows - 1) / ROWS >> lanes_log2) + 1;
        block_t block;
        if (ON_CPU && ROWS > 1 && c.row >= piece->begin && rows >= ROWS)
            units -= rows < (units - 1) * c.unit_rows + ROWS;
        const bool whole = ON_CPU ? rows >= ROWS && c.row >= piece->begin : full && !masks_all;
        if (whole && can_read(&c, units, true, g)) {
            read_block(&block, in, &c, ON_CPU ? units : UNROLL, g);
            fold_take(state, &block);
        } else if (!ON_CPU && can_read(&c, units, false, g)) {
            read_block(&block, in, &c, units, g);
            mask_block(&block, c.row, piece->begin, end);
            fold_take(state, &block);
        } else {
            units = 1;
            read_edge(&block, in, &c, c.row, piece->begin, end, g);
            fold_take(state, &block);
        }
        c.row += units * c.unit_rows;
    }
}

#if STRATEGY == STRATEGY_ITEM

/* A work-item does one share of a few neighbouring workers, segment by segment. */
OUTLINE void fold_share(input_t in, share_t share, const sink_t sink, uint rounds, const segments_t s,
                        const geometry_t g)
{
    const number_t first = share.worker, stop = min(first + rounds, (number_t)g.workers);
    _Pragma("nounroll") for (offset_t segment = share.first; segment < stop_of(&share, &s); segment++) {
        const piece_t piece = piece_of(&share, segment, bounds_of(&share, segment, &s), &s, &g);
        _Pragma("nounroll") for (share.worker = first; share.worker < stop; share.worker++) {
            fold_t state = fold_identity();
            take_piece(&state, in, find_input(share.worker, &g, sink.table), &piece, 0, 0, true, &g);
            deliver(&state, &share, &piece, &sink, &s, &g);
        }
    }
}

__kernel void fold_segments(SEGMENT_PARAMETERS)
{
    const sink_t sink = SINK;
    const number_t job = stage.first_batch * get_local_size(0) + get_global_id(0);
    const number_t panels = ((number_t)geometry.workers - 1) / stage.rounds + 1;
    if (job / panels < stage.splits)
        fold_share(INPUTS_OF_KERNEL, open_share(offsets, scratch, job % panels * stage.rounds, job / panels, &stage, &segments),
                   sink, stage.rounds, segments, geometry);
}

#else

/* A group does one share of one worker, in batches of a segment for each
 * work-item. Short pieces are reduced where they are. Others are queued, for
 * teams of FEW_LANES or for the whole group. */
#define FEW_LANES_LOG2 3
#define SHORT_ROWS max(4 * UNROLL * ROWS, 32)

/* Local memory holds each queue's count, which only grows, the queues, and then
 * room for states. */
INLINE __local uint *place_in(__local uint *room, uint queue, uint number)
{
    return room + 2 + queue * (uint)get_local_size(0) + (number & ((uint)get_local_size(0) - 1));
}

__kernel void fold_segments(SEGMENT_PARAMETERS)
{
    const geometry_t *g = &geometry;
    const segments_t *s = &segments;
    const sink_t sink = SINK;
    const input_t in = INPUTS_OF_KERNEL;
    const uint item = item_number(), items = get_local_size(0);
    const number_t job = stage.first_batch + get_group_id(0), workers = g->workers;
    const share_t share = open_share(offsets, scratch, job % workers, job / workers, &stage, s);
    const place_t input = find_input(share.worker, g, table);
    const offset_t stop = stop_of(&share, s);
    __local uint *counts = (__local uint *)room;
    uint done_few = 0, done_all = 0;
    if (item == 0)
        counts[0] = counts[1] = 0;
    bounds_t next = bounds_of(&share, share.first + item, s);

    _Pragma("nounroll") for (offset_t batch = share.first; batch < stop; batch += items) {
        const piece_t own = piece_of(&share, batch + item, next, s, g);
        next = bounds_of(&share, batch + items + item, s);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own.segment < stop && own.end - own.begin > SHORT_ROWS) {
            const uint queue = own.end - own.begin > SHORT_ROWS << FEW_LANES_LOG2;
            *place_in(counts, queue, atomic_inc(&counts[queue])) = item;
        } else if (own.segment < stop) {
            fold_t state = fold_identity();
            take_piece(&state, in, input, &own, 0, 0, true, g);
            deliver(&state, &share, &own, &sink, s, g);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        const uint queued_few = counts[0], queued_all = counts[1];
        _Pragma("nounroll") while (done_few < queued_few || done_all < queued_all) {
            const bool few = done_few < queued_few;
            const uint lanes_log2 = few ? min(stage.lanes_log2, (uint)FEW_LANES_LOG2) : stage.lanes_log2;
            const team_t team = {0, item, item & ((1u << lanes_log2) - 1), 1u << lanes_log2, 1, item >> lanes_log2, items >> lanes_log2};
            const uint number = few ? done_few + team.number : done_all;
            const bool busy = !few || number < queued_few;
            const offset_t segment = batch + *place_in(counts, !few, busy ? number : done_few);
            const piece_t piece = piece_of(&share, segment, bounds_of(&share, segment, s), s, g);
            fold_t state = fold_identity();
            if (busy)
                take_piece(&state, in, input, &piece, team.lane, lanes_log2, false, g);
            merge_team(&state, &team, &stage, counts + 2 + 2 * items);
            if (busy && team.lane == 0)
                deliver(&state, &share, &piece, &sink, s, g);
            done_few = min(done_few + team.teams, queued_few);
            done_all += !few;
        }
    }
}

#endif
