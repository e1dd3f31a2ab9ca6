/* prod of reals, as product * 2^exponent. Factors are multiplied plainly. Only if that leaves the
 * normal numbers is it done again, with their exponents split off and added up. */
/* Needs: REAL, REAL_RESULT, RESULT, VALUE, WHOLE_SLICES. */

#define RESULT REAL_RESULT
#define TRIES_FIRST

#define STATE \
    FIELD(VALUE, product) \
    FIELD(POWER, exponent)
typedef struct { STATE } state_t;

/* With denormal products flushed, one that leaves the range stays 0, infinite or NaN. */
#define TIMES(a, b) (fabs((a) * (b)) < LEAST_NORMAL(REAL) ? (REAL)0 : (a) * (b))
#define IS_STUCK(x) (MASK((x) == 0) | MASK(!IS_FINITE(x)))

DEFINE_ACROSS(PER_SLOT(across_product), REAL, TIMES)
DEFINE_TIMES_POWER(PER_SLOT(times_power), RESULT)

/* Gives x with a magnitude from 1 to 2, and adds what it took out to `exponent`. 0, infinities and
 * NaN stay as they are. */
#define DEFINE_SPLIT(name, S)                                                                      \
    INLINE S(REAL) name(S(REAL) x, S(int) *exponent)                                               \
    {                                                                                              \
        const S(SIGNED(REAL)) denormal = fabs(x) < LEAST_NORMAL(REAL);                             \
        x = denormal ? x * (REAL)0x1p64f : x;                                                      \
        const S(SIGNED(REAL)) power = PICK_##S(SIGNED(REAL), x != 0 && IS_FINITE(x), EXPONENT(S, REAL, x), 0); \
        *exponent += CONVERT(S(int), power) - PICK_##S(int, denormal, 64, 0);                      \
        return BITCAST(S(REAL), BITCAST(S(UNSIGNED(REAL)), x) - (BITCAST(S(UNSIGNED(REAL)), power) << FRACTION(REAL))); \
    }
DEFINE_SPLIT(PER_SLOT(split_v), V)
DEFINE_SPLIT(PER_SLOT(split_w), W)

INLINE state_t identity(void)
{
    state_t one = {0};
    one.product = 1;
    return one;
}

INLINE state_t merge(state_t a, state_t b)
{
    real_w product = TIMES(a.product, b.product);
    if (RARELY(any_output(IS_STUCK(product)))) {
        W(int) exponent = 0;
        product = PER_SLOT(split_w)(a.product, &exponent);
        product *= PER_SLOT(split_w)(b.product, &exponent);
        a.exponent += CONVERT(W(long), exponent);
    }
    a.product = product;
    a.exponent += b.exponent;
    return a;
}

INLINE bool try_take(state_t *s, const block_t *b)
{
    real_v product = 1;
    FOR_VECTORS(v, b)
        product = v == 0 ? reals(b, v, 1) : TIMES(product, reals(b, v, 1));
    state_t block = identity();
    block.product = PER_SLOT(across_product)(product);
    if (any_output(IS_STUCK(block.product)))
        return false;
    *s = WHOLE_SLICES ? block : merge(*s, block);
    return true;
}

INLINE void take(state_t *s, const block_t *b)
{
    V(int) exponent = 0;
    real_v product = 1;
    FOR_VECTORS(v, b)
        product *= PER_SLOT(split_v)(reals(b, v, 1), &exponent);
    state_t block = identity();
    block.product = PER_SLOT(across_product)(PER_SLOT(split_v)(product, &exponent));
    block.exponent = CONVERT(W(long), across_sum_int(exponent));
    *s = holds_slices(b) ? block : merge(*s, block);
}

INLINE W(RESULT) finish(state_t s, long length)
{
    const W(RESULT) product = CONVERT(W(RESULT), s.product);
    if (RARELY(any_output(MASK(s.exponent != 0))))
        return PER_SLOT(times_power)(product, CONVERT(W(int), clamp(s.exponent, -4000l, 4000l)));
    return product;
}

#undef TIMES
#undef IS_STUCK
#undef DEFINE_SPLIT
