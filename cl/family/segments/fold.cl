/* Reduces the segments of each share. */
/* Needs: APPLIES, INDEX, LEAD, PEELS, ROWS, STRATEGY, UNROLL, VECTOR. */

/* One lane's blocks of a piece. Lane 0 also has its edges, which it fetches first
 * and takes in last, so that a short piece waits for memory only once. */
IN_TEAM void take_piece(fold_t *state, input_t in, place_t input, const piece_t *piece, uint lane,
                        uint lanes_log2, const geometry_t *g)
{
    cursor_t c = {input, -(INDEX)piece->zero};
    c.spacing = ROWS << lanes_log2;
    const offset_t begin = piece->begin + (PEELS ? -(input.of[LEAD] + piece->begin) & (VECTOR - 1) : 0);
    const offset_t end = begin + (LARGER(piece->end - begin, (offset_t)0) & -ROWS);
    const bool has_head = PEELS && lane == 0 && piece->begin < SMALLER(begin, piece->end);
    const bool has_tail = ROWS > 1 && lane == 0 && end < piece->end;
    block_t head, tail;
    if (has_head)
        read_edge(&head, in, &c, begin - VECTOR, piece->begin, piece->end, g);
    if (has_tail)
        read_edge(&tail, in, &c, end, end, piece->end, g);

    _Pragma("nounroll") for (c.row = begin + lane * ROWS; c.row < end;) {
        int vectors = SMALLER((number_t)(end - c.row - 1) / ROWS >> lanes_log2, (number_t)UNROLL - 1) + 1;
        block_t block;
        if (can_read(&c, vectors, g)) {
            read_block(&block, in, &c, vectors, g);
            fold_take(state, &block);
        } else {
            vectors = 1;
            read_edge(&block, in, &c, c.row, c.row, end, g);
            fold_take(state, &block);
        }
        c.row += vectors * c.spacing;
    }
    /* A constant wherever a block is used, whichever way it was reached. */
    head.is_edge = tail.is_edge = true;
    head.vectors = tail.vectors = 1;
    head.unmasked = tail.unmasked = 0;
    if (has_head)
        fold_take(state, &head);
    if (has_tail)
        fold_take(state, &tail);
}

/* Every lane that has taken a piece calls this. In an apply, each has the piece's state. */
INLINE void conclude(const fold_t *state, input_t in, place_t input, const share_t *share, const piece_t *piece,
                     uint lane, uint lanes_log2, const sink_t *sink, const segments_t *s, const geometry_t *g)
{
    if (lane == 0)
        deliver(state, share, piece, sink, s, g);
#if APPLIES
    if (!is_unfinished(share, piece))
        put_piece(state, in, input, piece, lane, lanes_log2, sink, g);
#endif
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
            const place_t input = find_input(share.worker, &g, sink.table);
            take_piece(&state, in, input, &piece, 0, 0, &g);
            conclude(&state, in, input, &share, &piece, 0, 0, &sink, &s, &g);
        }
    }
}

__kernel void fold_segments(SEGMENT_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    const sink_t sink = SINK;
    const number_t job = grid.first_batch * get_local_size(0) + get_global_id(0);
    const number_t panels = ((number_t)geometry.workers - 1) / grid.rounds + 1;
    if (job / panels < grid.splits)
        fold_share(INPUTS_OF_KERNEL, open_share(offsets, scratch, job % panels * grid.rounds, job / panels, &grid, &segments),
                   sink, grid.rounds, segments, geometry);
}

#else

/* A group does one share of one worker, in batches of a segment for each
 * work-item. Short pieces are reduced where they are. Others are queued, for the
 * whole group or for teams of a few lanes. The queues are emptied after each batch,
 * while the memory beside those pieces is still in the cache. */
#define FEW_LANES_LOG2 2
#define SHORT_ROWS max(2 * UNROLL * ROWS + ROWS - 1, 16)
#define MEDIUM_ROWS (2 * SHORT_ROWS << FEW_LANES_LOG2)

/* A short piece of a row is mostly edges, so it is read in masked blocks, from an aligned start. */
INLINE offset_t aligned_start(place_t input, const piece_t *piece)
{
    return piece->begin - ((input.of[LEAD] + piece->begin) & (VECTOR - 1));
}

/* Those blocks may reach past an end of the view. */
INLINE bool can_take_short(place_t input, const piece_t *piece, const geometry_t *g)
{
    const cursor_t c = {input};
    return !PEELS || piece->begin == piece->end || can_read_masked(&c, aligned_start(input, piece), piece->end, g);
}

IN_TEAM void take_short(fold_t *state, input_t in, place_t input, const piece_t *piece, uint lane,
                        uint lanes_log2, const geometry_t *g)
{
#if PEELS
    cursor_t c = {input, -(INDEX)piece->zero, aligned_start(input, piece) + lane * (UNROLL * ROWS), ROWS};
    const offset_t end = piece->begin < piece->end ? piece->end : c.row;
    _Pragma("nounroll") for (; c.row < end; c.row += UNROLL * ROWS << lanes_log2) {
        block_t block;
        read_masked(&block, in, &c, piece->begin, piece->end, g);
        fold_take(state, &block);
    }
#else
    take_piece(state, in, input, piece, lane, lanes_log2, g);
#endif
}

/* The family's local memory holds the two queues' counts, which only grow, and then
 * the queues, with a place for each work-item. */
INLINE __local offset_t *place_in(__local ulong2 *room, uint queue, uint number)
{
    const uint places = get_local_size(0);
    return (__local offset_t *)(room + 1) + queue * places + (number & (places - 1));
}

__kernel void fold_segments(SEGMENT_PARAMETERS)
{
    const geometry_t copy = geometry, *g = &copy; /* see core/parameters.cl */
    const segments_t *s = &segments;
    const sink_t sink = SINK;
    const input_t in = INPUTS_OF_KERNEL;
    const uint item = item_number(), items = get_local_size(0);
    const uint few_log2 = min(grid.lanes_log2, (uint)FEW_LANES_LOG2);
    const number_t job = grid.first_batch + get_group_id(0), workers = g->workers;
    const share_t share = open_share(offsets, scratch, job % workers, job / workers, &grid, s);
    const place_t input = find_input(share.worker, g, table);
    const offset_t stop = stop_of(&share, s);
    __local uint *counts = (__local uint *)room;
    uint done_few = 0, done_all = 0;
    if (item == 0)
        counts[0] = counts[1] = 0;
    bounds_t next = bounds_of(&share, share.first + item, s);

    _Pragma("nounroll") for (offset_t batch = share.first; batch < stop; batch += items) {
        const piece_t mine = piece_of(&share, batch + item, next, s, g);
        next = bounds_of(&share, batch + items + item, s);
        barrier(CLK_LOCAL_MEM_FENCE);
        const bool is_long = mine.end - mine.begin > MEDIUM_ROWS || !can_take_short(input, &mine, g);
        if (mine.segment < stop && (is_long || mine.end - mine.begin > SHORT_ROWS)) {
            const uint queue = is_long;
            *place_in(room, queue, atomic_inc(&counts[queue])) = mine.segment;
        } else if (mine.segment < stop) {
            fold_t state = fold_identity();
            take_short(&state, in, input, &mine, 0, 0, g);
            conclude(&state, in, input, &share, &mine, 0, 0, &sink, s, g);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        const uint queued_few = counts[0], queued_all = counts[1];
        _Pragma("nounroll") while (done_few != queued_few || done_all != queued_all) {
            const bool few = done_all == queued_all;
            const uint lanes_log2 = few ? few_log2 : grid.lanes_log2;
            const team_t team = {0, item, item & ((1u << lanes_log2) - 1), 1u << lanes_log2, 1, item >> lanes_log2, items >> lanes_log2};
            const uint taken = few ? min(queued_few - done_few, team.teams) : 1;
            const bool busy = team.number < taken;
            const offset_t segment = *place_in(room, !few, (few ? done_few : done_all) + (busy ? team.number : 0));
            const piece_t piece = piece_of(&share, segment, bounds_of(&share, segment, s), s, g);
            fold_t state = fold_identity();
            if (busy && few && PEELS)
                take_short(&state, in, input, &piece, team.lane, lanes_log2, g);
            else if (busy)
                take_piece(&state, in, input, &piece, team.lane, lanes_log2, g);
            merge_team(&state, &team, &grid, team_room(room, QUEUE_BYTES * items));
#if APPLIES
            tell_team(&state, &team, &grid, team_room(room, QUEUE_BYTES * items));
#endif
            if (busy)
                conclude(&state, in, input, &share, &piece, team.lane, lanes_log2, &sink, s, g);
            done_few += few ? taken : 0;
            done_all += !few;
        }
    }
}

#endif
