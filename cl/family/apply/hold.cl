/* Reads a slice once, into the blocks of its team, and makes its results from those. The size of the
 * team is compiled in, and so is the number of kept axes, unless KEPT_RANK is 0.
 *
 * A lane has at least SURE vectors. A run that ends in part of a vector has a fringe on a GPU (see
 * fringe.cl), and a tail on a CPU. There its team is one work-item, whose last vector is the run's first,
 * masked to the rows that the others leave: with vectors of 4, a run of 10 is read from rows 2, 6 and 0.
 * So no load or store goes beyond the run. */
/* Needs: ACROSS, EACH_INPUT, FETCHES_SAFELY, FRINGE, GIVEN_INPUTS, HAS_FORM, HAS_TAIL,
 * HAS_WORDS, INPUT_BYTES_, IN_TRAY, KEPT_RANK, LANES_LOG2, MAKES_SPARE_RESULTS, PLACES,
 * READ_FIRST, READ_LATE, ROWS, SURE, UNROLL. */

INLINE void fix_constants(geometry_t *g, grid_t *grid)
{
    g->run_lanes_log2 = grid->lanes_log2 = LANES_LOG2;
    grid->across = ACROSS;
    g->kept_rank = KEPT_RANK ? KEPT_RANK : g->kept_rank;
    fix_strides(g);
}

INLINE cursor_t find_held(place_t input, uint lane, const geometry_t *g)
{
    const int head = head_of(input);
    cursor_t c = {input, g->first_index, head + lane * ROWS, ROWS << LANES_LOG2, head};
    const int vectors = (whole_vectors(g) + ((1 << LANES_LOG2) - 1) - lane) >> LANES_LOG2;
    c.tail = HAS_TAIL ? (uint)g->run_length % ROWS : 0;
    c.vectors = SURE == UNROLL ? UNROLL : vectors;
    return c;
}

/* A vector that the lane does not have is its first again. */
INLINE offset_t held_row(const cursor_t *c, int v)
{
    if (HAS_TAIL)
        return v == UNROLL - 1 ? 0 : c->tail + v * ROWS;
    return c->row + (v < SURE || v < c->vectors ? v * c->spacing : 0);
}

/* Where a slice starts in each place's tray, if that has one. See tray.cl. */
typedef struct {
    __local uchar *of[PLACES];
} slice_t;

#define FETCH_HELD(i)                                                                                       \
    INLINE raw_##i fetch_held_##i(input_t in, const cursor_t *c, int v, const slice_t *tray, const geometry_t *g) \
    {                                                                                                       \
        const offset_t row = held_row(c, v), at = row_at_##i(c, row, g);                                    \
        if (IN_TRAY >> i & 1)                                                                               \
            return *(const __local raw_##i *)(tray->of[i] + row * INPUT_BYTES_##i);                         \
        if (!(READ_LATE >> i & 1) && i < GIVEN_INPUTS)                                                      \
            foresee(in.of[i] + (long)at * INPUT_BYTES_##i, g->source[i].run_stride * INPUT_BYTES_##i);      \
        return FETCHES_SAFELY ? fetch_##i(in, at, &g->source[i]) : fetch_edge_##i(in, c, row, g);           \
    }
EACH_INPUT(FETCH_HELD)

#define HOLD_INPUT(i)                                                                          \
    raw_##i raw##i = 0;                                                                        \
    if (inputs >> i & 1) {                                                                     \
        const bool reads = busy || READ_LATE >> i & 1;                                         \
        if (reads && !IS_FRINGE(v))                                                            \
            raw##i = fetch_held_##i(in, c, v, tray, g);                                        \
        b->input##i[v] = reads && IS_FRINGE(v) ? read_fringe_##i(in, c, g) : decode_##i(raw##i); \
    }

/* `inputs` is a constant, with a bit for each input to read. */
INLINE void hold_vector(block_t *b, int v, uint inputs, input_t in, const cursor_t *c, const slice_t *tray, bool busy,
                        const geometry_t *g)
{
    EACH_INPUT(HOLD_INPUT)
#if HAS_WORDS
    if (inputs & 1)
        b->words[v] = raw0;
#endif
}

#define HELD_VECTOR(i) b->input##i[v],

/* The block must have those inputs already that are READ_FIRST. A team that is not busy holds zeros,
 * which the caller's code never sees. It must not read a slice that another overwrites. */
INLINE void hold(block_t *b, input_t in, const cursor_t *c, const slice_t *tray, bool busy, const geometry_t *g)
{
    UNROLLED for (int v = 0; v < UNROLL; v++)
        hold_vector(b, v, ~READ_FIRST, in, c, tray, busy, g);
    label_block(b, c, c->row, c->vectors, g);
    b->columns = busy ? b->columns : 0;
    b->is_edge = HAS_TAIL || FRINGE;
    b->unmasked = UNROLL - 1;
    b->to = FRINGE ? (UNROLL - 1) * ROWS + fringe_size(c, g) : g->run_length;
    UNROLLED for (int v = 0; v < UNROLL; v++)
        put_vector(EACH_INPUT(HELD_VECTOR) b, v, g);
}

/* Every work-item of the group calls this. */
INLINE void find_terms(terms_t *terms, block_t *b, number_t worker, totals_t *totals, const sink_t *sink, const geometry_t *g)
{
#if HAS_FORM
    terms_of_block(terms, b, totals, g);
#else
    fold_t state = fold_identity();
    fold_take(&state, b);
    merge_team_for_all(&state, totals->team, totals->grid, (__local uint *)totals->room);
    if (worker < (number_t)g->workers && totals->team->lane == 0)
        fold_write(&state, sink, worker, g->length, g);
    terms_of_state(terms, &state, g->length, g);
#endif
}

/* Inputs that are broadcast, such as a weight, are read again for a vector's results, so that they take
 * no registers until then. */
INLINE void work_out(results_t *results, int v, const terms_t *terms, block_t *b, input_t in, const cursor_t *c,
                     const slice_t *tray, const geometry_t *g)
{
    hold_vector(b, v, READ_LATE & ~READ_FIRST, in, c, tray, true, g);
    widen_again(b, v, RESULTS_PASS, g);
    if (HAS_VECTOR(b, v) || MAKES_SPARE_RESULTS)
        pack_results(results, terms, b, v, g);
}
