/* min, max and maxabs without indices. When NaN is skipped, it stands for
 * "nothing yet". */
/* Needs: SKIP_NAN, WHOLE_SLICES. */

#define STATE FIELD(SCORE, best)
typedef struct { STATE } state_t;

INLINE state_t identity(void)
{
#if SKIP_NAN
    const state_t nothing = {(W(RESULT))NAN};
#else
    const state_t nothing = {(W(RESULT))WORST};
#endif
    return nothing;
}

INLINE state_t merge(state_t a, state_t b)
{
    const W(RESULT) decider = SKIP_NAN ? a.best : b.best;
    a.best = (BEATS(b.best, a.best) | IS_NAN(decider)) ? b.best : a.best;
    return a;
}

INLINE void take(state_t *s, const block_t *b)
{
    state_t block = {PER_SLOT(peak)(b)};
#if SKIP_NAN
    block.best = PICK_W(RESULT, count_of(b) == 0, NAN, block.best);
#endif
    *s = WHOLE_SLICES ? block : merge(*s, block);
}

INLINE W(RESULT) finish(state_t s, long length)
{
    return s.best;
}
