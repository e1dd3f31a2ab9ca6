/* mean of integers. The sum is exact, in 128 bits where 64 could wrap. */
/* Needs: COUNTS, INDEX, INDEX_BITS, IN_BYTES, ON_CPU, REAL, RESULT, WHOLE_SLICES. */

#define RESULT REAL
#undef NEEDS_128_BITS
#if IN_BYTES == 8 || INDEX_BITS == 64
#define NEEDS_128_BITS 1
#else
#define NEEDS_128_BITS 0
#endif

#define STATE \
    FIELD(ULONG, low) \
    FIELD_IF(NEEDS_128_BITS, ULONG, high) \
    FIELD_IF(COUNTS, LONG, count)
typedef struct { STATE } state_t;

INLINE state_t identity(void)
{
    const state_t zero = {0};
    return zero;
}

INLINE state_t merge(state_t a, state_t b)
{
    a.low += b.low;
#if NEEDS_128_BITS
    a.high += b.high + PICK_W(ulong, a.low < b.low, 1, 0);
#endif
#if COUNTS
    a.count += b.count;
#endif
    return a;
}

/* sum * 2^shift, for a signed sum. */
INLINE state_t PER_SLOT(widen)(W(ulong) sum, int shift)
{
    state_t s = identity();
    s.low = sum << shift;
#if NEEDS_128_BITS
    s.high = BITCAST(W(ulong), BITCAST(W(long), sum) >> (shift ? 64 - shift : 63));
#endif
    return s;
}

INLINE void take(state_t *s, const block_t *b)
{
#if IN_BYTES <= 2
    *s = merge(*s, PER_SLOT(widen)(CONVERT(W(ulong), PER_SLOT(narrow_sum)(b)), 0));
#elif IN_BYTES == 4
    V(ulong) sum = 0;
    FOR_VECTORS(v, b)
        sum += CONVERT(V(ulong), elements(b, v, 0));
    *s = merge(*s, PER_SLOT(widen)(across_sum_ulong(sum), 0));
#else
    V(ulong) lower = 0, upper = 0;
    FOR_VECTORS(v, b) {
        const value_v x = elements(b, v, 0);
        lower += CONVERT(V(ulong), x) & 0xfffffffful;
        upper += CONVERT(V(ulong), x >> 32);
    }
    *s = merge(*s, merge(PER_SLOT(widen)(across_sum_ulong(lower), 0), PER_SLOT(widen)(across_sum_ulong(upper), 32)));
#endif
#if COUNTS
    s->count += CONVERT(W(long), count_of(b));
#endif
}

INLINE real_w finish(state_t s, long length)
{
    const W(long) low = BITCAST(W(long), s.low);
#if COUNTS
    const real_w divisor = CONVERT(W(REAL), CONVERT(W(INDEX), s.count));
#else
    const REAL divisor = length;
#endif
    /* Few CPUs can convert vectors of 64-bit integers. */
    if (IN_BYTES <= 2 && (WHOLE_SLICES || (ON_CPU && length <= SHRT_MAX)))
        return CONVERT(W(REAL), CONVERT(W(int), low)) / divisor;
    real_w sum = CONVERT(W(REAL), low);
#if NEEDS_128_BITS
    /* Reading the low half as signed borrows 2^64 from the high half. */
    sum += CONVERT(W(REAL), BITCAST(W(long), s.high) - (low >> 63)) * (REAL)0x1p64f;
#endif
    return sum / divisor;
}
