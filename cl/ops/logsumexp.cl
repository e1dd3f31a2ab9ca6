/* logsumexp, as shift + log(sum of exp(x - shift)). The shift is finite, and
 * moves up to the largest element only when that is well above it: a rescale
 * rounds, and rising data would otherwise round at every block. */
/* Needs: NVIDIA, ON_CPU, REAL, REAL_BITS, WHOLE_SLICES. */

#define RESULT REAL
#define FINITE_MAX (REAL_BITS == 64 ? BITCAST(REAL, (SIGNED(REAL))0x7fefffffffffffffl) : FLT_MAX)

#define STATE \
    FIELD(TOTAL, total) \
    FIELD(REAL, shift)
typedef struct { STATE } state_t;

/* exp(x) for x below 80, NaN, and infinities. */
#if REAL_BITS == 64
#define DEFINE_EXP(name, S) INLINE S(REAL) name(S(REAL) x) { return exp(x); }
#elif NVIDIA
/* Flushing denormal results saves three instructions of five. */
#define DEFINE_EXP(name, S)                                          \
    INLINE S(float) name(S(float) x)                                 \
    {                                                                \
        COMPONENTS_##S(float) y = {x * M_LOG2E_F};                   \
        UNROLLED for (int j = 0; j < (int)sizeof y / 4; j++)         \
            asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(y.at[j]));       \
        return y.all;                                                \
    }
#elif !ON_CPU
#define DEFINE_EXP(name, S) INLINE S(float) name(S(float) x) { return exp2(x * M_LOG2E_F); }
#else
/* 2^n * 2^f with n the nearest integer, which adding 1.5 * 2^23 finds. The
 * polynomial interpolates 2^f on [-0.5, 0.5] to within 2^-22. */
#define DEFINE_EXP(name, S)                                                        \
    INLINE S(float) name(S(float) x)                                               \
    {                                                                              \
        const S(float) low = LARGER((S(float))-88.03f, x);                         \
        const S(int) n = min(BITCAST(S(int), low * M_LOG2E_F + 12583039.0f), 0x4b4000fe); \
        const S(float) f = low * M_LOG2E_F + (12583039.0f - BITCAST(S(float), n)); \
        const S(float) high = 0.05550734f + f * (0.00967151f + f * 0.00132647f);    \
        const S(float) p = 1.0f + f * (0.69314698f + f * (0.24022242f + f * high)); \
        return p * BITCAST(S(float), BITCAST(S(uint), n) << 23);                   \
    }
#endif
DEFINE_EXP(PER_SLOT(exp_v), V)
DEFINE_EXP(PER_SLOT(exp_w), W)

INLINE state_t PER_SLOT(rescale)(state_t s, real_w shift)
{
    const real_w factor = PER_SLOT(exp_w)(s.shift - shift);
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
        sum += PER_SLOT(exp_v)(reals(b, v, -INFINITY) - shift);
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
    return s.shift + log(s.total.sum);
}

#undef FINITE_MAX
#undef DEFINE_EXP
