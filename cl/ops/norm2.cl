/* norm2 and sumsq. Unless their squares add up to a moderate size, elements are scaled by a power of
 * two that follows the largest, so that the squares neither overflow nor underflow. */
/* Needs: REAL, REAL_RESULT, RESULT, ROOT, WHOLE_SLICES. */

#define RESULT REAL_RESULT

#define STATE \
    FIELD(TOTAL, squares) \
    FIELD(EXPONENT, exponent) /* biased; both it and its negative give normal numbers */
typedef struct { STATE } state_t;

/* 2^(exponent - bias), or 0 below the normal range. */
INLINE real_w PER_SLOT(power)(W(SIGNED(REAL)) exponent)
{
    return BITCAST(W(REAL), LARGER(exponent, (W(SIGNED(REAL)))0) << FRACTION(REAL));
}

INLINE state_t PER_SLOT(rescale)(state_t s, W(SIGNED(REAL)) at_least)
{
    const W(SIGNED(REAL)) exponent = LARGER(s.exponent, at_least);
    const real_w factor = PER_SLOT(power)(BIAS(REAL) + 2 * (s.exponent - exponent));
    const state_t scaled = {{s.squares.sum * factor, s.squares.error * factor}, exponent};
    return scaled;
}

INLINE state_t identity(void)
{
    state_t zero = {{0, 0}};
    zero.exponent = 1;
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
    const W(int) scaled = MASK(s->exponent != BIAS(REAL)) & MASK(s->squares.sum != 0);
    if (any_output(scaled | MASK(total < (REAL)0x1p-40f) | MASK(!(total < (REAL)0x1p60f))))
        return false;
    s->exponent = BIAS(REAL);
    s->squares = add_to_finite(s->squares, sum);
    return true;
}

INLINE void take(state_t *s, const block_t *b)
{
    if (PER_SLOT(take_plainly)(s, b))
        return;
    real_v top = 0;
    FOR_VECTORS(v, b)
        top = REAL_MAX(top, fabs(reals(b, v, 0)));
    const W(SIGNED(REAL)) exponent = BITCAST(W(SIGNED(REAL)), across_max(top)) >> FRACTION(REAL);
    const state_t rescaled = PER_SLOT(rescale)(*s, SMALLER(exponent, (W(SIGNED(REAL)))(2 * BIAS(REAL) - 1)));
    s->exponent = rescaled.exponent;
    s->squares = WHOLE_SLICES ? s->squares : rescaled.squares;

    const real_v scale = spread_real(PER_SLOT(power)(2 * BIAS(REAL) - s->exponent));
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

INLINE W(RESULT) finish(state_t s, long length)
{
    const W(RESULT) unit = CONVERT(W(RESULT), PER_SLOT(power)(s.exponent));
    return ROOT ? CONVERT(W(RESULT), sqrt(s.squares.sum)) * unit : CONVERT(W(RESULT), s.squares.sum) * unit * unit;
}
