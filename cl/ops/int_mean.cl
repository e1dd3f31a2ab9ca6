/* mean of integers. The sum is exact, in 128 bits where 64 could wrap. */

#define RESULT REAL
#define NEEDS_128_BITS (IN_BYTES == 8 || INDEX_BITS == 64)

typedef struct {
    FIELD(ulong, low)
#if NEEDS_128_BITS
    FIELD(ulong, high)
#endif
} state_t;
#define FIELDS(X) X(ulong, low) X(ulong, high)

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
    return a;
}

/* sum * 2^shift, for a signed sum. */
INLINE state_t OWN(widen)(W(ulong) sum, int shift)
{
    state_t s;
    s.low = sum << shift;
#if NEEDS_128_BITS
    s.high = BITCAST(W(ulong), BITCAST(W(long), sum) >> (shift ? 64 - shift : 63));
#endif
    return s;
}

INLINE void take(state_t *s, const block_t *b)
{
#if IN_BYTES <= 2
    V(int) sum = 0;
    FOR_UNITS(u, b)
        sum += CONVERT(V(int), elements(b, u, 0));
    *s = merge(*s, OWN(widen)(CONVERT(W(ulong), across_sum_int(sum)), 0));
#elif IN_BYTES == 4
    V(ulong) sum = 0;
    FOR_UNITS(u, b)
        sum += CONVERT(V(ulong), elements(b, u, 0));
    *s = merge(*s, OWN(widen)(across_sum_ulong(sum), 0));
#else
    V(ulong) lower = 0, upper = 0;
    FOR_UNITS(u, b) {
        const value_v x = elements(b, u, 0);
        lower += CONVERT(V(ulong), x) & 0xfffffffful;
        upper += CONVERT(V(ulong), x >> 32);
    }
    *s = merge(*s, merge(OWN(widen)(across_sum_ulong(lower), 0), OWN(widen)(across_sum_ulong(upper), 32)));
#endif
}

INLINE real_w finish(state_t s, long length)
{
    const W(long) low = BITCAST(W(long), s.low);
    real_w sum = CONVERT(W(REAL), low);
#if NEEDS_128_BITS
    /* Reading the low half as signed borrows 2^64 from the high half. */
    sum += CONVERT(W(REAL), BITCAST(W(long), s.high) - (low >> 63)) * (REAL)0x1p64f;
#endif
    return sum / (REAL)length;
}

#undef NEEDS_128_BITS
