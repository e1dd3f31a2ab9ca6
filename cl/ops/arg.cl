/* min, max and maxabs with indices. A block is searched for its best element
 * only if its peak can win, which is rare after the first few. */

typedef struct {
    W(RESULT) best;
    index_w index; /* NO_INDEX until an element takes part */
} state_t;

DEFINE_SPREAD(OWN(spread_score), RESULT)

INLINE state_t identity(void)
{
    const state_t nothing = {(W(RESULT))WORST, (index_w)NO_INDEX};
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
    const W(RESULT) peak = OWN(peak)(b);
    const W(int) ties_count = b->in_order ? CONVERT(W(int), s->index == NO_INDEX) : (W(int))0 == 0;
    const W(int) beats = CONVERT(W(int), BEATS(peak, s->best) | (peak != peak));
    if (!any_output(beats | (ties_count & CONVERT(W(int), peak == s->best))))
        return;

    const V(RESULT) wanted = OWN(spread_score)(peak);
    index_v first = NO_INDEX;
    FOR_UNITS(u, b) {
        const V(RESULT) x = OWN(scores)(b->x[u]);
        const V(int) match = CONVERT(V(int), SKIP_NAN ? x == wanted : (x == wanted) | (x != x));
        const index_v index = PICK_V(INDEX, match & present(b, u), indices(b, u), NO_INDEX);
        first = SMALLER(first, index);
    }
    const state_t block = {peak, across_first(first)};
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
