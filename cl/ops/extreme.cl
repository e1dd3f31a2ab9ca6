/* min, max and maxabs without indices. When NaN is skipped, it stands for
 * "nothing yet". Otherwise a mask needs a count to tell that. */
/* Needs: COUNTS, INDEX, KEEPS_IDENTITY, RESULT, SKIP_NAN, WHOLE_SLICES. */

#define STATE \
    FIELD(SCORE, best) \
    FIELD_IF(COUNTS, INDEX, count)
typedef struct { STATE } state_t;

INLINE state_t identity(void)
{
    state_t nothing = {0};
#if SKIP_NAN
    nothing.best = NAN;
#else
    nothing.best = WORST;
#endif
    return nothing;
}

INLINE state_t merge(state_t a, state_t b)
{
    const W(RESULT) decider = SKIP_NAN ? a.best : b.best;
    a.best = (BEATS(b.best, a.best) | IS_NAN(decider)) ? b.best : a.best;
#if COUNTS
    a.count += b.count;
#endif
    return a;
}

INLINE void take(state_t *s, const block_t *b)
{
    state_t block = identity();
    block.best = PER_SLOT(peak)(b);
#if COUNTS
    block.count = CONVERT(W(INDEX), count_of(b));
#elif SKIP_NAN
    block.best = PICK_W(RESULT, count_of(b) == 0, NAN, block.best);
#endif
    *s = WHOLE_SLICES ? block : merge(*s, block);
}

INLINE W(RESULT) finish(state_t s, long length)
{
#if COUNTS
    return PICK_W(RESULT, s.count == 0, NO_RESULT, s.best);
#elif SKIP_NAN && defined(KEEPS_IDENTITY)
    return PICK_W(RESULT, IS_NAN(s.best), NO_RESULT, s.best);
#else
    return s.best;
#endif
}
