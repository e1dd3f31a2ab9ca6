/* The exponential and the logarithm of logsumexp.cl. It needs them on only part of their ranges,
 * which is quicker than the built-in functions. */
/* Needs: NVIDIA, ON_CPU, REAL, REAL_BITS. */

/* Literals may be narrowed to f32, for the caller's code. */
#define LN2 (REAL_BITS == 64 ? BITCAST(REAL, (SIGNED(REAL))0x3fe62e42fefa39efl) : M_LN2_F)

/* sum + exp(x), for x below 80, NaN, and infinities. A term that would be denormal may be 0. */
#if REAL_BITS == 64
/* 2^n * exp(r) with n the nearest integer to x / ln 2, which adding 1.5 * 2^52 finds. Taylor's series
 * of degree 12 gives exp(r) to within 2^-52. */
#define DEFINE_EXP(name, S)                                                                             \
    INLINE S(double) name(S(double) sum, S(double) x)                                                   \
    {                                                                                                   \
        const double rounder = (double)0x1.8p52f + 1023, rest_of_ln2 = as_double(0x3c7abc9e3b39803fl);  \
        x = SMALLER((S(double))709.75f, LARGER((S(double))-709.0f, x));                                 \
        const S(double) biased = x * as_double(0x3ff71547652b82fel) + rounder, n = biased - rounder;    \
        const S(double) r = (x - n * (float)LN2) - n * ((LN2 - (float)LN2) + rest_of_ln2);              \
        double factorial = 479001600;                                                                   \
        S(double) p = 1 / factorial;                                                                    \
        UNROLLED for (int k = 12; k >= 1; k--)                                                          \
            p = p * r + 1 / (factorial /= k);                                                           \
        return sum + p * BITCAST(S(double), BITCAST(S(ulong), biased) << 52);                           \
    }
#elif NVIDIA
/* Flushing denormal results saves three instructions of five. */
#define DEFINE_EXP(name, S)                                                                             \
    INLINE S(float) name(S(float) sum, S(float) x)                                                      \
    {                                                                                                   \
        COMPONENTS_##S(float) y = {x * M_LOG2E_F};                                                      \
        UNROLLED for (int j = 0; j < (int)sizeof y / 4; j++)                                            \
            asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(y.at[j]));                                          \
        return sum + y.all;                                                                             \
    }
#elif !ON_CPU
#define DEFINE_EXP(name, S) INLINE S(float) name(S(float) sum, S(float) x) { return sum + exp2(x * M_LOG2E_F); }
#else
/* 2^n * 2^f with n the nearest integer, which adding 1.5 * 2^23 finds. The
 * polynomial interpolates 2^f on [-0.5, 0.5] to within 2^-22. */
#define DEFINE_EXP(name, S)                                                                             \
    INLINE S(float) name(S(float) sum, S(float) x)                                                      \
    {                                                                                                   \
        const S(float) low = LARGER((S(float))-88.03f, x);                                              \
        const S(int) n = min(BITCAST(S(int), low * M_LOG2E_F + 12583039.0f), 0x4b4000fe);               \
        const S(float) f = low * M_LOG2E_F + (12583039.0f - BITCAST(S(float), n));                      \
        const S(float) high = 0.05550734f + f * (0.00967151f + f * 0.00132647f);                        \
        const S(float) p = 1.0f + f * (0.69314698f + f * (0.24022242f + f * high));                     \
        return sum + p * BITCAST(S(float), BITCAST(S(uint), n) << 23);                                  \
    }
#endif
DEFINE_EXP(PER_SLOT(add_exp_v), V)
DEFINE_EXP(PER_SLOT(add_exp_w), W)

/* log(x) for x from 3/4 up, 0, NaN and infinity. */
INLINE real_w PER_SLOT(log_w)(real_w x)
{
#if ON_CPU
    /* x is 2^n * m with m near 1, and log(m) is 2 * atanh(s), whose series has only odd powers. */
    const int fraction = FRACTION(REAL), terms = REAL_BITS == 64 ? 10 : 4;
    const W(UNSIGNED(REAL)) n = (BITCAST(W(UNSIGNED(REAL)), x) - BITCAST(UNSIGNED(REAL), (REAL)M_SQRT1_2_F)) >> fraction;
    const real_w m = BITCAST(W(REAL), BITCAST(W(UNSIGNED(REAL)), x) - (n << fraction));
    const real_w s = (m - 1) / (m + 1);
    real_w series = 0;
    UNROLLED for (int k = terms; k >= 1; k--)
        series = (series + (REAL)2 / (2 * k + 1)) * (s * s);
    const real_w finite = CONVERT(W(REAL), CONVERT(W(int), n)) * LN2 + (2 * s + s * series);
    return x == 0 ? (real_w)-INFINITY : x < (REAL)INFINITY ? finite : x;
#else
    return log(x);
#endif
}

#undef LN2
#undef DEFINE_EXP
