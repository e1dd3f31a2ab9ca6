/* sum, mean, sumsq and norm1 in floating point, and norm2 of types whose
 * squares stay in range. A block is added up plainly, at most 22 additions
 * deep, and blocks are added with compensation. */

#define RESULT REAL

typedef struct {
    total_t total;
#if MEAN && SKIP_NAN
    FIELD(INDEX, count)
#endif
} state_t;
#if MEAN && SKIP_NAN
#define FIELDS(X) X(REAL, total.sum) X(REAL, total.error) X(INDEX, count)
#else
#define FIELDS(X) X(REAL, total.sum) X(REAL, total.error)
#endif

INLINE state_t identity(void)
{
    const state_t zero = {{0, 0}};
    return zero;
}

INLINE void take(state_t *s, const block_t *b)
{
    real_v sum = 0;
    FOR_UNITS(u, b) {
        const real_v x = reals(b, u, 0);
        const real_v term = TERM == TERM_MAGNITUDE ? fabs(x) : x;
        if (TERM == TERM_SQUARE)
            sum += x * x;
        else
            sum = u == 0 ? term : sum + term;
    }
    s->total = add_to(s->total, across_sum(sum));
#if MEAN && SKIP_NAN
    s->count += CONVERT(W(INDEX), count_of(b));
#endif
}

INLINE state_t merge(state_t a, state_t b)
{
    a.total.error += b.total.error;
    a.total = add_to(a.total, b.total.sum);
#if MEAN && SKIP_NAN
    a.count += b.count;
#endif
    return a;
}

INLINE real_w finish(state_t s, long length)
{
#if MEAN && SKIP_NAN
    return s.total.sum / CONVERT(W(REAL), s.count);
#elif MEAN
    return s.total.sum / (REAL)length;
#else
    return ROOT ? sqrt(s.total.sum) : s.total.sum;
#endif
}
