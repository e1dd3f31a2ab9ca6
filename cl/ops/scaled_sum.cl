/* mean and norm1 of types whose sums can overflow. They add up as in sum.cl, but with every term
 * times the state's scale. That is lowered when a sum comes near to overflowing. */
/* Needs: COUNTS, INDEX, IN_BYTES, KEEPS_DENORMALS, MEAN, REAL, REAL_RESULT, RESULT,
 * WHOLE_SLICES. */

#define RESULT REAL_RESULT

/* bf16 has so few bits that it can be scaled down a little with no loss. Then no block's sum can
 * overflow, and its elements are never needed twice. */
#define HAS_ROOM (IN_BYTES == 2 && KEEPS_DENORMALS)
#define FIRST_SCALE (REAL)(HAS_ROOM ? 0x1p-12f : 1)
/* No sum of up to 2^62 terms overflows at this one. */
#define LAST_SCALE (REAL)0x1p-72f

#define STATE \
    FIELD(TOTAL, total) \
    FIELD_IF(COUNTS, INDEX, count) \
    FIELD(SCALE, scale)
typedef struct { STATE } state_t;

INLINE state_t identity(void)
{
    state_t zero = {{0, 0}};
    zero.scale = FIRST_SCALE;
    return zero;
}

INLINE real_w PER_SLOT(add_up)(const block_t *b, real_v scale)
{
    real_v sum = 0;
    FOR_VECTORS(v, b) {
        const real_v term = MEAN ? reals(b, v, 0) : fabs(reals(b, v, 0));
        sum = v == 0 ? term * scale : term * scale + sum;
    }
    return across_sum(sum);
}

INLINE W(int) PER_SLOT(may_overflow)(real_w a, real_w b)
{
    return MASK(!(fabs(a) + fabs(b) < FINITE_MAX(REAL) / 2));
}

INLINE void PER_SLOT(rescale)(state_t *s, real_w scale)
{
    const real_w factor = QUOTIENT(scale, s->scale);
    s->total.sum *= factor;
    s->total.error *= factor;
    s->scale = scale;
}

INLINE void PER_SLOT(update)(state_t *s, const block_t *b, total_t total)
{
    s->total = total;
#if COUNTS
    s->count += CONVERT(W(INDEX), count_of(b));
#endif
}

#if HAS_ROOM

INLINE void take(state_t *s, const block_t *b)
{
    const real_w sum = PER_SLOT(add_up)(b, FIRST_SCALE);
    const W(int) unfit = PER_SLOT(may_overflow)(s->total.sum, sum);
    if (!WHOLE_SLICES && RARELY(any_output(unfit)))
        PER_SLOT(rescale)(s, PICK_W(REAL, unfit, LAST_SCALE, s->scale));
    PER_SLOT(update)(s, b, add_to(s->total, sum * (s->scale * (1 / FIRST_SCALE))));
}

#else

#define TRIES_FIRST

INLINE bool try_take(state_t *s, const block_t *b)
{
    const real_w sum = PER_SLOT(add_up)(b, 1) * s->scale;
    if (any_output(PER_SLOT(may_overflow)(s->total.sum, sum)))
        return false;
    PER_SLOT(update)(s, b, add_to_finite(s->total, sum));
    return true;
}

INLINE void take(state_t *s, const block_t *b)
{
    const W(int) unfit = PER_SLOT(may_overflow)(s->total.sum, PER_SLOT(add_up)(b, spread_real(s->scale)));
    PER_SLOT(rescale)(s, PICK_W(REAL, unfit, LAST_SCALE, s->scale));
    PER_SLOT(update)(s, b, add_to(s->total, PER_SLOT(add_up)(b, spread_real(s->scale))));
}

#endif

INLINE state_t merge(state_t a, state_t b)
{
    const W(int) unfit = PER_SLOT(may_overflow)(a.total.sum, b.total.sum);
    PER_SLOT(rescale)(&a, PICK_W(REAL, unfit, LAST_SCALE, REAL_MIN(a.scale, b.scale)));
    PER_SLOT(rescale)(&b, a.scale);
    a.total = add_totals(a.total, b.total);
#if COUNTS
    a.count += b.count;
#endif
    return a;
}

INLINE W(RESULT) finish(state_t s, long length)
{
    const W(RESULT) sum = CONVERT(W(RESULT), s.total.sum);
#if COUNTS
    const W(RESULT) divisor = CONVERT(W(RESULT), s.count);
#else
    const RESULT divisor = MEAN ? (RESULT)length : 1;
#endif
    if ((WHOLE_SLICES && HAS_ROOM) || !RARELY(any_output(MASK(s.scale != FIRST_SCALE))))
        return sum / (divisor * FIRST_SCALE);
    /* Rounding could take a mean of the largest numbers past them. */
    const W(RESULT) result = sum / (divisor * CONVERT(W(RESULT), s.scale));
    const RESULT most = MEAN ? FINITE_MAX(RESULT) : INFINITY;
    return IS_FINITE(sum) && result == result ? clamp(result, -most, most) : result;
}

#undef HAS_ROOM
#undef FIRST_SCALE
