/* sum in floating point, and mean, sumsq and the norms of types that keep them
 * in range. A block is added up plainly, at most 22 additions deep, and blocks
 * are added with compensation. */
/* Needs: COUNTS, INDEX, MEAN, REAL, RESULT, ROOT, TERM. */

#define RESULT REAL

#define STATE \
    FIELD(TOTAL, total) \
    FIELD_IF(COUNTS, INDEX, count)
typedef struct { STATE } state_t;

INLINE state_t identity(void)
{
    const state_t zero = {{0, 0}};
    return zero;
}

INLINE void take(state_t *s, const block_t *b)
{
    real_v sum = 0;
    FOR_VECTORS(v, b) {
        const real_v x = reals(b, v, 0);
        const real_v term = TERM == TERM_MAGNITUDE ? fabs(x) : x;
        if (TERM == TERM_SQUARE)
            sum += x * x;
        else
            sum = v == 0 ? term : sum + term;
    }
    s->total = add_to(s->total, across_sum(sum));
#if COUNTS
    s->count += CONVERT(W(INDEX), count_of(b));
#endif
}

#define TAKES_LIGHTLY

INLINE void take_lightly(state_t *s, const block_t *b)
{
    const real_v x = reals(b, 0, 0);
    s->total.sum += across_sum(TERM == TERM_SQUARE ? x * x : TERM == TERM_MAGNITUDE ? fabs(x) : x);
#if COUNTS
    s->count += CONVERT(W(INDEX), count_of(b));
#endif
}

/* It leaves out b's error, and that of its own addition. */
INLINE state_t merge_lightly(state_t a, state_t b)
{
    a.total.sum += b.total.sum;
#if COUNTS
    a.count += b.count;
#endif
    return a;
}

INLINE state_t merge(state_t a, state_t b)
{
    a.total = add_totals(a.total, b.total);
#if COUNTS
    a.count += b.count;
#endif
    return a;
}

INLINE real_w finish(state_t s, long length)
{
#if COUNTS
    return s.total.sum / CONVERT(W(REAL), s.count);
#elif MEAN
    return s.total.sum / (REAL)length;
#else
    return ROOT ? sqrt(s.total.sum) : s.total.sum;
#endif
}
