/* sum, sumsq and norm1 of integers, in 64 bits that wrap. */
/* Needs: IN_BYTES, IN_KIND, RESULT, TERM. */

#if IN_KIND == KIND_SIGNED && TERM != TERM_MAGNITUDE
#define RESULT long
#else
#define RESULT ulong
#endif

#define STATE FIELD(ULONG, sum)
typedef struct { STATE } state_t;

INLINE state_t identity(void)
{
    const state_t zero = {0};
    return zero;
}

INLINE void take(state_t *s, const block_t *b)
{
#if IN_BYTES <= 2 && TERM == TERM_VALUE
    s->sum += CONVERT(W(ulong), PER_SLOT(narrow_sum)(b));
#elif IN_BYTES * (TERM == TERM_SQUARE ? 2 : 1) <= 2
    /* A block of narrow terms cannot overflow 32 bits. */
    V(int) sum = 0;
    FOR_VECTORS(v, b) {
        const V(int) x = CONVERT(V(int), elements(b, v, 0));
        sum += TERM == TERM_SQUARE ? x * x : LARGER(x, -x);
    }
    s->sum += CONVERT(W(ulong), across_sum_int(sum));
#else
    V(ulong) sum = 0;
    FOR_VECTORS(v, b) {
        const value_v x = elements(b, v, 0);
        const V(ulong) wide = TERM == TERM_MAGNITUDE ? CONVERT(V(ulong), abs(x)) : CONVERT(V(ulong), x);
        sum += TERM == TERM_SQUARE ? wide * wide : wide;
    }
    s->sum += across_sum_ulong(sum);
#endif
}

INLINE state_t merge(state_t a, state_t b)
{
    a.sum += b.sum;
    return a;
}

INLINE W(RESULT) finish(state_t s, long length)
{
    return BITCAST(W(RESULT), s.sum);
}
