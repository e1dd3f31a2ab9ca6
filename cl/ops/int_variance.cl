/* var and std of integers so narrow that their sum and sum of squares are
 * exact in 64 bits. States have 64-bit lengths, so it is never saved. */
/* Needs: CORRECTION, COUNTS, IN_BYTES, ON_CPU, REAL, REAL_BITS, RESULT, ROOT. */

#define RESULT REAL

#define STATE \
    FIELD(LONG, sum) \
    FIELD(ULONG, squares) \
    FIELD_IF(COUNTS, LONG, count)
typedef struct { STATE } state_t;

INLINE state_t identity(void)
{
    const state_t zero = {0, 0};
    return zero;
}

INLINE void take(state_t *s, const block_t *b)
{
    s->sum += CONVERT(W(long), PER_SLOT(narrow_sum)(b));
#if HAS_BYTE_DOT
    s->squares += (uint)add_up_bytes(b, true);
#elif IN_BYTES == 1
    V(int) squares = 0;
    FOR_VECTORS(v, b)
        squares += CONVERT(V(int), elements(b, v, 0) * elements(b, v, 0));
    s->squares += CONVERT(W(ulong), BITCAST(W(uint), across_sum_int(squares)));
#elif ON_CPU
    /* The sum of the squares' lower halves is what their upper ones leave of a sum that wraps. */
    V(uint) all = 0, upper = 0;
    FOR_VECTORS(v, b) {
        const V(uint) square = BITCAST(V(uint), elements(b, v, 0) * elements(b, v, 0));
        all += square;
        upper += square >> 16;
    }
    const W(int) high = across_sum_int(BITCAST(V(int), upper)), low = across_sum_int(BITCAST(V(int), all - (upper << 16)));
    s->squares += (CONVERT(W(ulong), high) << 16) + CONVERT(W(ulong), low);
#else
    V(ulong) squares = 0;
    FOR_VECTORS(v, b)
        squares += CONVERT(V(ulong), BITCAST(V(uint), elements(b, v, 0) * elements(b, v, 0)));
    s->squares += across_sum_ulong(squares);
#endif
#if COUNTS
    s->count += CONVERT(W(long), count_of(b));
#endif
}

INLINE state_t merge(state_t a, state_t b)
{
    a.sum += b.sum;
    a.squares += b.squares;
#if COUNTS
    a.count += b.count;
#endif
    return a;
}

/* For numbers from 0 to 2^52. Few CPUs can convert vectors of 64-bit integers. */
INLINE real_w PER_SLOT(small_to_real)(W(long) x)
{
#if REAL_BITS == 64
    return BITCAST(W(double), x | 0x4330000000000000l) - (double)0x1p52f;
#else
    return CONVERT(W(REAL), x);
#endif
}

INLINE real_w finish(state_t s, long length)
{
#if COUNTS
    const W(long) count = max(s.count, 1l);
    const real_w size = CONVERT(W(REAL), CONVERT(W(int), s.count)), share = 1 / fmax(size, (REAL)1);
    const real_w divisor = (size > 0) & (size - CORRECTION > 0) ? size - CORRECTION : (real_w)NAN;
#else
    const long count = length;
    const REAL size = length, share = 1 / size, divisor = size - CORRECTION;
    if (length == 0 || !(divisor > 0))
        return (REAL)NAN;
#endif
    /* The plain formula is exact for a short slice. */
    if (length <= 1024) {
        const W(long) spread = BITCAST(W(long), s.squares) * count - s.sum * s.sum;
        const real_w plain = PER_SLOT(small_to_real)(spread) / (size * divisor);
        return ROOT ? sqrt(plain) : plain;
    }
    /* Centre on the integer nearest the mean, exactly. What is left to
     * subtract is then at most about half of the squares. */
    const W(long) centre = CONVERT(W(long), CONVERT(W(int), rint(CONVERT(W(REAL), s.sum) * share)));
    const W(long) excess = s.sum - centre * count;
    const W(ulong) squares = s.squares - BITCAST(W(ulong), centre) * BITCAST(W(ulong), s.sum + excess);
    const real_w off_centre = CONVERT(W(REAL), excess);
    const real_w variance = (CONVERT(W(REAL), squares) - off_centre * off_centre * share) / divisor;
    return ROOT ? sqrt(variance) : variance;
}
