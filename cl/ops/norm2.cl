/* norm2. Unless their squares add up to a moderate size, elements are scaled by a power of two that
 * follows the largest, so that the squares neither overflow nor underflow. */
/* Needs: REAL, REAL_BITS, WHOLE_SLICES. */

#define RESULT REAL
#define BITS SIGNED(REAL)
#define FRACTION (REAL_BITS == 64 ? 52 : 23)
#define BIAS (REAL_BITS == 64 ? 1023 : 127)

#define STATE \
    FIELD(TOTAL, squares) \
    FIELD(EXPONENT, exponent) /* biased; both it and its negative give normal numbers */
typedef struct { STATE } state_t;

/* 2^(exponent - BIAS), or 0 below the normal range. */
INLINE real_w PER_SLOT(power)(W(BITS) exponent)
{
    return BITCAST(W(REAL), LARGER(exponent, (W(BITS))0) << FRACTION);
}

INLINE state_t PER_SLOT(rescale)(state_t s, W(BITS) at_least)
{
    const W(BITS) exponent = LARGER(s.exponent, at_least);
    const real_w factor = PER_SLOT(power)(BIAS + 2 * (s.exponent - exponent));
    const state_t scaled = {{s.squares.sum * factor, s.squares.error * factor}, exponent};
    return scaled;
}

INLINE state_t identity(void)
{
    const state_t zero = {{0, 0}, (W(BITS))1};
    return zero;
}

/* Takes a block with no scaling, if the state has none and the sum stays moderate. So far from the
 * ends of the range, a merge with any scaled state loses nothing that counts. */
INLINE bool PER_SLOT(take_plainly)(state_t *s, const block_t *b)
{
    real_v squares = 0;
    FOR_VECTORS(v, b)
        squares += reals(b, v, 0) * reals(b, v, 0);
    const real_w sum = across_sum(squares), total = s->squares.sum + sum;
    const W(int) scaled = MASK(s->exponent != BIAS) & MASK(s->squares.sum != 0);
    if (any_output(scaled | MASK(total < (REAL)0x1p-40f) | MASK(!(total < (REAL)0x1p60f))))
        return false;
    s->exponent = BIAS;
    s->squares = add_to(s->squares, sum);
    return true;
}

INLINE void take(state_t *s, const block_t *b)
{
    if (PER_SLOT(take_plainly)(s, b))
        return;
    real_v top = 0;
    FOR_VECTORS(v, b)
        top = REAL_MAX(top, fabs(reals(b, v, 0)));
    const W(BITS) exponent = BITCAST(W(BITS), across_max(top)) >> FRACTION;
    const state_t rescaled = PER_SLOT(rescale)(*s, SMALLER(exponent, (W(BITS))(2 * BIAS - 1)));
    s->exponent = rescaled.exponent;
    s->squares = WHOLE_SLICES ? s->squares : rescaled.squares;

    const real_v scale = spread_real(PER_SLOT(power)(2 * BIAS - s->exponent));
    real_v squares = 0;
    FOR_VECTORS(v, b) {
        const real_v x = reals(b, v, 0) * scale;
        squares += x * x;
    }
    s->squares = add_to(s->squares, across_sum(squares));
}

INLINE state_t merge(state_t a, state_t b)
{
    a = PER_SLOT(rescale)(a, b.exponent);
    a.squares = add_to(a.squares, PER_SLOT(rescale)(b, a.exponent).squares.sum);
    return a;
}

INLINE real_w finish(state_t s, long length)
{
    return sqrt(s.squares.sum) * PER_SLOT(power)(s.exponent);
}

#undef BITS
#undef FRACTION
#undef BIAS
