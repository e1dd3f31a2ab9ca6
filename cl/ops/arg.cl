/* min, max and maxabs with indices. A block is searched for its best element
 * only if its peak can win, which is rare after the first few. */
/* Needs: BACKWARD, INDEX, ROWS, SKIP_NAN, UNROLL. */

#define STATE \
    FIELD(SCORE, best) \
    FIELD(INDEX, index) /* NO_INDEX until an element takes part */
typedef struct { STATE } state_t;

DEFINE_SPREAD(PER_SLOT(spread_score), RESULT)

INLINE state_t identity(void)
{
    const state_t nothing = {.best = (W(RESULT))WORST, .index = (index_w)NO_INDEX};
    return nothing;
}

INLINE state_t merge(state_t a, state_t b)
{
    const W(int) holds = CONVERT(W(int), BEATS(a.best, b.best) | ((a.best != a.best) & (b.best == b.best)));
    const W(int) falls = CONVERT(W(int), BEATS(b.best, a.best) | ((b.best != b.best) & (a.best == a.best)));
    const W(int) wins = falls | ((holds == 0) & CONVERT(W(int), b.index < a.index));
    a.best = PICK_W(RESULT, wins, b.best, a.best);
    a.index = PICK_W(INDEX, wins, b.index, a.index);
    return a;
}

INLINE void take(state_t *s, const block_t *b)
{
    const W(RESULT) peak = PER_SLOT(peak)(b);
    const W(int) ties_count = b->in_order ? CONVERT(W(int), s->index == NO_INDEX) : (W(int))0 == 0;
    const W(int) beats = CONVERT(W(int), BEATS(peak, s->best) | IS_NAN(peak));
    if (!any_output(beats | (ties_count & CONVERT(W(int), peak == s->best))))
        return;

    /* Number the block's rows in logical order, and find the first that matches. */
    const V(RESULT) wanted = PER_SLOT(spread_score)(peak);
    const int rows = UNROLL * ROWS;
    V(int) matches = rows;
    UNROLLED for (int i = 0; i < UNROLL; i++) {
        const int v = BACKWARD ? i : UNROLL - 1 - i;
        if (v > 0 && v >= b->vectors)
            continue;
        const V(RESULT) x = PER_SLOT(scores)(b->x[v]);
        const V(int) match = CONVERT(V(int), SKIP_NAN ? x == wanted : (x == wanted) | IS_NAN(x));
        const V(int) row = v * ROWS + component_rows();
        matches = match & present(b) ? (BACKWARD ? rows - 1 - row : row) : matches;
    }
    const W(int) first = across_least(matches);
    const W(uint) row = BITCAST(W(uint), BACKWARD ? rows - 1 - first : first);
    const W(UNSIGNED(INDEX)) index = (UNSIGNED(INDEX))b->index +
                                     CONVERT(W(UNSIGNED(INDEX)), row / ROWS) * (UNSIGNED(INDEX))b->vector_weight +
                                     CONVERT(W(UNSIGNED(INDEX)), row % ROWS) * (UNSIGNED(INDEX))b->row_weight;
    state_t block = {.best = peak, .index = BITCAST(W(INDEX), index)};
    if (SKIP_NAN)
        block.index = PICK_W(INDEX, first == rows, NO_INDEX, block.index);
    *s = merge(*s, block);
}

INLINE W(RESULT) finish(state_t s, long length)
{
#if SKIP_NAN
    return PICK_W(RESULT, s.index == NO_INDEX, NAN, s.best);
#else
    return s.best;
#endif
}

INLINE index_w locate(state_t s)
{
    return SKIP_NAN ? PICK_W(INDEX, s.index == NO_INDEX, -1, s.index) : s.index;
}
