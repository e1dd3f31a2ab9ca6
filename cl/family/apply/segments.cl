/* Adds an apply to the kernels of family/segments. A segment that lies within one share gets its
 * results as soon as it is reduced. A last launch does the pieces of the others, and the elements
 * that are in no segment. */
/* Needs: OUT_FROM, ROWS, STORED_PARTS. */

IN_TEAM void put_piece(const fold_t *state, input_t in, place_t input, const piece_t *piece, uint lane, uint lanes_log2,
                       const sink_t *sink, const geometry_t *g)
{
    terms_t terms;
    terms_of_state(&terms, state, piece->length, g);
    put_rows(&terms, in, input, piece->begin, piece->end, lane, lanes_log2, sink, g);
}

INLINE void put_nothing(place_t input, offset_t begin, offset_t end, const team_t *team, const sink_t *sink,
                        const geometry_t *g)
{
    cursor_t c = {input};
    results_t results;
    UNROLLED for (int part = 0; part < STORED_PARTS; part++)
        results.part[part] = pack_0((V(OUT_FROM))NOTHING);
    _Pragma("nounroll") for (offset_t row = begin + team->lane * ROWS; row < end; row += team->lanes * ROWS) {
        block_t block;
        label_block(&block, &c, row, 1, g);
        block.is_edge = true;
        block.to = SMALLER(end - row, (offset_t)ROWS);
        store_vector_0(results.part, &block, 0, offset_in_0(&c, row, sink, g), sink, g);
    }
}

/* A segment's whole state is the head of the share in which it ends. */
INLINE void put_unfinished(input_t in, place_t input, const share_t *share, offset_t segment, const team_t *team,
                           const sink_t *sink, const grid_t *grid, const segments_t *s, const geometry_t *g)
{
    const piece_t piece = piece_of(share, segment, bounds_of(share, segment, s), s, g);
    const long next_start = (long)piece.zero + piece.length + (segment + 1) * s->weight;
    fold_t state;
    load_state(&state, left_by(share, min((ulong)((next_start - 1) / s->share), grid->splits - 1), true, s, g));
    put_piece(&state, in, input, &piece, team->lane, 31 - clz(team->lanes), sink, g);
}

OUTLINE void put_share(input_t in, const share_t share, const team_t team, const sink_t sink, const grid_t grid,
                       const segments_t s, const geometry_t g)
{
    const place_t input = find_input(share.worker, &g, sink.table);
    const long each = (g.length + (long)grid.splits - 1) / (long)grid.splits;
    const offset_t from = min((long)share.share * each, g.length), to = min(from + each, g.length);
    const offset_t before = on_axis(offset_of(share.offsets, 0, &s), &g);
    const offset_t after = max(on_axis(offset_of(share.offsets, s.count, &s), &g), before);
    _Pragma("nounroll") for (int side = 0; side < 2; side++) {
        put_nothing(input, side ? max(from, after) : from, side ? to : min(to, before), &team, &sink, &g);
        if (side ? share.last < s.count : share.share > 0 && share.first < share.last)
            put_unfinished(in, input, &share, side ? share.last : share.first, &team, &sink, &grid, &s, &g);
    }
}

__kernel void apply_rest(SEGMENT_PARAMETERS)
{
    const sink_t sink = SINK;
    const team_t team = join_team(get_local_id(0), &grid);
    const number_t job = worker_of(&team, 0), workers = geometry.workers;
    if (grid.rounds && job / workers < grid.splits)
        put_share(INPUTS_OF_KERNEL, open_share(offsets, scratch, job % workers, job / workers, &grid, &segments), team, sink,
                  grid, segments, geometry);
}
