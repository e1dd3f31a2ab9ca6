/* var and std of integers so narrow that their sum and sum of squares are
 * exact in 64 bits. States have 64-bit lengths, so it is never saved. */
/* Needs: CORRECTION, IN_BYTES, REAL, ROOT. */

#define RESULT REAL

#define STATE \
    FIELD(LONG, sum) \
    FIELD(ULONG, squares)
typedef struct { STATE } state_t;

INLINE state_t identity(void)
{
    const state_t zero = {0, 0};
    return zero;
}

INLINE void take(state_t *s, const block_t *b)
{
    V(int) sum = 0;
#if IN_BYTES == 1
    V(int) squares = 0;
#else
    V(ulong) squares = 0;
#endif
    FOR_VECTORS(v, b) {
        const value_v x = elements(b, v, 0);
        sum += CONVERT(V(int), x);
#if IN_BYTES == 1
        squares += CONVERT(V(int), x * x);
#else
        squares += CONVERT(V(ulong), BITCAST(V(uint), x * x));
#endif
    }
    s->sum += CONVERT(W(long), across_sum_int(sum));
#if IN_BYTES == 1
    s->squares += CONVERT(W(ulong), BITCAST(W(uint), across_sum_int(squares)));
#else
    s->squares += across_sum_ulong(squares);
#endif
}

INLINE state_t merge(state_t a, state_t b)
{
    a.sum += b.sum;
    a.squares += b.squares;
    return a;
}

INLINE real_w finish(state_t s, long length)
{
    const REAL divisor = (REAL)length - CORRECTION;
    if (length == 0 || !(divisor > 0))
        return (REAL)NAN;
    /* Centre on the integer nearest the mean, exactly. What is left to
     * subtract is then at most about half of the squares. */
    const REAL share = 1 / (REAL)length;
    const W(long) centre = CONVERT(W(long), CONVERT(W(int), rint(CONVERT(W(REAL), s.sum) * share)));
    const W(long) excess = s.sum - centre * length;
    const W(ulong) squares = s.squares - BITCAST(W(ulong), centre) * BITCAST(W(ulong), s.sum + excess);
    const real_w off_centre = CONVERT(W(REAL), excess);
    const real_w variance = (CONVERT(W(REAL), squares) - off_centre * off_centre * share) / divisor;
    return ROOT ? sqrt(variance) : variance;
}
