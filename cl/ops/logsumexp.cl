/* logsumexp, as shift + log(sum of exp(x - shift)). The shift is finite, and
 * moves up to the largest element only when that is well above it: a rescale
 * rounds, and rising data would otherwise round at every block. */
/* Needs: REAL, REAL_BITS, WHOLE_SLICES. */

#define RESULT REAL
#define FINITE_MAX (REAL_BITS == 64 ? BITCAST(REAL, (SIGNED(REAL))0x7fefffffffffffffl) : FLT_MAX)

#define STATE \
    FIELD(TOTAL, total) \
    FIELD(REAL, shift)
typedef struct { STATE } state_t;

INLINE state_t PER_SLOT(rescale)(state_t s, real_w shift)
{
    const real_w factor = PER_SLOT(add_exp_w)((real_w)-0.0f, s.shift - shift);
    const state_t scaled = {{s.total.sum * factor, s.total.error * factor}, shift};
    return scaled;
}

INLINE state_t identity(void)
{
    const state_t nothing = {{0, 0}, (real_w)-FINITE_MAX};
    return nothing;
}

INLINE void take(state_t *s, const block_t *b)
{
    real_v top = -FINITE_MAX;
    FOR_VECTORS(v, b)
        top = REAL_MAX(reals(b, v, -INFINITY), top);
    const real_w peak = REAL_MIN(across_max(top), (real_w)FINITE_MAX);
    const W(SIGNED(REAL)) rises = peak - s->shift > 1;
    if (WHOLE_SLICES)
        s->shift = peak;
    else if (any_output(CONVERT(W(int), rises)))
        *s = PER_SLOT(rescale)(*s, rises ? peak : s->shift);

    const real_v shift = spread_real(s->shift);
    real_v sum = 0;
    FOR_VECTORS(v, b)
        sum = PER_SLOT(add_exp_v)(sum, reals(b, v, -INFINITY) - shift);
    s->total = add_to(s->total, across_sum(sum));
}

INLINE state_t merge(state_t a, state_t b)
{
    a = PER_SLOT(rescale)(a, b.shift - a.shift > 1 ? b.shift : a.shift);
    a.total = add_to(a.total, PER_SLOT(rescale)(b, a.shift).total.sum);
    return a;
}

INLINE real_w finish(state_t s, long length)
{
    return s.shift + PER_SLOT(log_w)(s.total.sum);
}

#undef FINITE_MAX
