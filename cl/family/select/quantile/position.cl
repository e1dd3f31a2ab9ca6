/* Where a q falls among sorted elements, and the result there. Both follow NumPy's arithmetic. The
 * values of q lie in the table, as the bits of doubles. */
/* Needs: AVERAGES, IN_BYTES, METHOD, ORD, REAL, RESULT, ROUNDS_AGAIN, VALUE. */

#define METHOD_LINEAR 0
#define METHOD_LOWER 1
#define METHOD_HIGHER 2
#define METHOD_NEAREST 3
#define METHOD_MIDPOINT 4
#define INTERPOLATES (METHOD == METHOD_LINEAR || METHOD == METHOD_MIDPOINT)

/* The result lies `fraction` / 2^point of the way from the element of this rank to the next. */
typedef struct {
    ulong rank, fraction;
    long point;
} position_t;

/* (count - 1) * q, rounded as a double is. Integers give those same bits on a device without fp64. */
INLINE position_t scaled_by(ulong q, ulong count)
{
    position_t at = {0, 0, 1};
    const long exponent = q >> 52 & 0x7ff;
    const ulong digits = (q & ((1ul << 52) - 1)) | (ulong)(exponent > 0) << 52, last = count - 1;
    if (count < 2 || digits == 0)
        return at;
    const ulong a = last << clz(last), b = digits << clz(digits), high = mul_hi(a, b);
    const ulong inexact = (a * b | (high & 1)) != 0, excess = 10 - clz(high), unit = 1ul << excess;
    const ulong rounded = (high / 2 + unit / 2 - 1 + ((high / 2 >> excess & 1) | inexact)) & -unit;
    at.point = 1010 + clz(last) + clz(digits) - max(exponent, 1l);
    at.rank = at.point < 64 ? rounded >> at.point : 0;
    at.fraction = rounded - (at.rank << (at.point & 63));
    return at;
}

/* A method that gives an element leaves no fraction. */
INLINE position_t position_of(count_t count, uint number, table_t table, const select_t *s)
{
    position_t at = scaled_by(table[s->q_at + number], count);
    if (METHOD == METHOD_HIGHER)
        at.rank += at.fraction > 0;
    if (METHOD == METHOD_NEAREST && at.point <= 64)
        at.rank += at.fraction + (at.rank & 1) > 1ul << (at.point - 1);
    at.fraction = INTERPOLATES ? at.fraction : 0;
    return at;
}

INLINE REAL halved(REAL x, int times)
{
    return x * BITCAST(REAL, (SIGNED(REAL))(BIAS(REAL) - times) << FRACTION(REAL));
}

/* fraction / 2^point, which not every driver's ldexp can give. Both factors are normal, and only the
 * second product rounds. */
INLINE REAL share_of(const position_t *at)
{
    const int point = min((int)at->point, 2 * (BIAS(REAL) - 1));
    return halved(halved(at->fraction, point / 2), point - point / 2);
}

/* fma keeps a compiler from fusing a product with the sum that follows it. */
INLINE REAL between(VALUE first, VALUE second, REAL t)
{
    const REAL a = first, b = second;
#if IN_IS_REAL
    const REAL apart = b - a;
#else
    const REAL apart = (UNSIGNED(VALUE))second - (UNSIGNED(VALUE))first;
#endif
    if (AVERAGES)
        return IS_FINITE(a + b) ? (a + b) * 0.5f : a * 0.5f + b * 0.5f;
    if (!IS_FINITE(apart))
        return fma(a, 1 - t, (REAL)0) + fma(b, t, (REAL)0);
    return t < 0.5f ? a + fma(apart, t, (REAL)0) : b - fma(apart, 1 - t, (REAL)0);
}

/* An integer that a double cannot hold gets an odd last bit, so that it is rounded only once on its
 * way to a narrower real. */
INLINE RESULT as_result(VALUE x)
{
#if !IN_IS_REAL && IN_BYTES == 8 && ROUNDS_AGAIN && !INTERPOLATES
    if (x >> 53 != 0 && x >> 53 != (VALUE)-1 && (x & 0x7ff))
        x = (x & ~(VALUE)0x7ff) | 0x800;
#endif
    return x;
}

/* `a` is the ordinal of the position's rank, and `b` that of the next if there is a fraction. */
INLINE RESULT result_at(const position_t *at, ORD a, ORD b, bool is_void)
{
    if (is_void)
        return IS_REAL(RESULT) ? (RESULT)NAN : (RESULT)0;
    if (at->fraction == 0 || a == b)
        return as_result(value_of_ord(a));
    const bool is_half = AVERAGES || METHOD == METHOD_MIDPOINT;
    const VALUE first = value_of_ord(a), second = value_of_ord(b);
    const REAL x = between(first, second, is_half ? 0.5f : share_of(at));
    /* A real may be too coarse to lie between two integers. */
    return IS_REAL(RESULT) ? (RESULT)x : x <= (REAL)first ? first : x >= (REAL)second ? second : (RESULT)x;
}

INLINE void store_quantile(W(RESULT) x, const span_t *span, uint number, const sink_t *sink, const select_t *s,
                           const geometry_t *g)
{
    store_0(x, sink, span->row, result_shift(0, span, number, s), g);
}
