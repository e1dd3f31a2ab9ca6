/* Powers of two, with which an operator keeps its state in range. Multiplying by one is exact,
 * unless the result is denormal. */
/* Needs: REAL. */

/* x * 2^exponent, rounded once, for any exponent. */
#define DEFINE_TIMES_POWER(name, type)                                           \
    INLINE W(type) name(W(type) x, W(int) exponent)                              \
    {                                                                            \
        const int most = BIAS(type) - 1;                                         \
        const W(int) last = clamp(exponent, -most, most);                        \
        const W(int) middle = clamp(exponent - last, -most, most);               \
        const W(int) first = clamp(exponent - last - middle, -most, most);       \
        return x * POWER(type, first) * POWER(type, middle) * POWER(type, last); \
    }

/* Below that of any number at any scale. */
#define NO_EXPONENT (-10000)

/* log2 |x|, rounded down. A denormal counts as the least normal number. */
INLINE W(int) PER_SLOT(exponent_of)(real_w x)
{
    return PICK_W(int, x == 0, NO_EXPONENT, max(CONVERT(W(int), EXPONENT(W, REAL, x)), 1 - BIAS(REAL)));
}

/* A scale that brings a number of that exponent to within 2^16 of 1, as far as a normal number can.
 * The steps are coarse, so that states of like data have the same scale, and ordinary ones keep 1. */
INLINE real_w PER_SLOT(scale_for)(W(int) exponent)
{
    const W(int) step = clamp((exponent + 16) & -32, 1 - BIAS(REAL), BIAS(REAL) - 1);
    return POWER(REAL, exponent < NO_EXPONENT / 3 ? (W(int))0 : -step);
}
