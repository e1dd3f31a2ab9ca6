/* layer_norm, rms_norm and normalize, to the interface in then.cl. The last slot is a variance for
 * the first, and a norm2 for the others. A size comes before that if rms_norm may leave elements out.
 *
 * Elements are scaled by a power of two, so that neither their squares nor eps leave the range.
 * FLOOR is the least that they are divided by: the root of eps, or for normalize eps itself. */
/* Needs: AVERAGES, BIAS_INPUT, CENTRES, FLOOR, HAS_EPS, HOLDS_SLICES, IN_SQUARES_FIT, MASKS,
 * ON_CPU, REAL, SLOT, WEIGHT_INPUT. */

#define NOTHING 0

typedef struct {
    real_w scale;
    real_w anchor, rest; /* the scaled mean is their sum, which has twice the precision of either */
    real_w factor;
} terms_t;

/* Biased, and such that its negative gives a normal number too. */
INLINE W(SIGNED(REAL)) exponent_for(real_w size)
{
    const W(SIGNED(REAL)) exponent = BITCAST(W(SIGNED(REAL)), size) >> FRACTION(REAL);
    return SMALLER(LARGER(exponent, (W(SIGNED(REAL)))1), (W(SIGNED(REAL)))(2 * BIAS(REAL) - 1));
}

INLINE real_w scale_of(W(SIGNED(REAL)) exponent)
{
    return BITCAST(W(REAL), (2 * BIAS(REAL) - exponent) << FRACTION(REAL));
}

/* `share` is 1 over the number of elements. A floor that is scaled to nothing must still keep a
 * constant slice from 0 / 0. */
INLINE void set_factor(terms_t *terms, real_w squares, real_w share)
{
    const real_w least = FLOOR * terms->scale, tiny = HAS_EPS ? LEAST_NORMAL(REAL) : 0;
    const real_w size = AVERAGES ? squares * share + least * least : LARGER(least * least, squares);
    const real_w kept = LARGER(tiny, size);
    terms->factor = ON_CPU ? 1 / sqrt(kept) : rsqrt(kept);
}

INLINE void terms_of_state(terms_t *terms, const fold_t *all, long length, const geometry_t *g)
{
    state_t s = all->CAT(slot, SLOT);
    terms->scale = 1;
    terms->anchor = terms->rest = 0;
#if CENTRES
#if SCALES
    const real_w most = scale_of(exponent_for(FLOOR));
    if (RARELY(any_output(MASK(s.scale > most))))
        PER_SLOT(rescale)(&s, REAL_MIN(s.scale, most));
    terms->scale = s.scale;
#endif
    terms->anchor = s.anchor;
    terms->rest = s.rest;
    set_factor(terms, LARGER((real_w)0, s.squares.sum), 1 / CONVERT(W(REAL), s.count));
#else
#if SLOT > 0
    const real_w share = 1 / CONVERT(W(REAL), all->slot0.count);
#else
    const real_w share = 1 / (REAL)length;
#endif
#if IN_SQUARES_FIT
    set_factor(terms, s.total.sum, share);
#else
    s = PER_SLOT(rescale)(s, exponent_for(FLOOR));
    terms->scale = scale_of(s.exponent);
    set_factor(terms, s.squares.sum, share);
#endif
#endif
}

/* The product is exact, whether or not it is fused. */
INLINE real_v from_anchor(const terms_t *terms, real_v x)
{
    return CENTRES ? x * spread_real(terms->scale) - spread_real(terms->anchor) : x * spread_real(terms->scale);
}

#if HOLDS_SLICES

typedef struct {
    real_w sum, squares;
} moments_t;

/* Of the elements as they are scaled and measured from the anchor. Pass 0 is the first. */
INLINE moments_t moments_of(block_t *b, const terms_t *terms, uint pass, bool with_squares, totals_t *totals,
                            const geometry_t *g)
{
    real_v sum = 0, squares = 0;
    FOR_VECTORS(v, b) {
        if (pass)
            widen_again(b, v, MOMENTS_PASS + pass, g);
        const real_v all = from_anchor(terms, values(b, v));
        const real_v x = SKIPS || is_masked(b, v) ? PICK_V(REAL, counted(b, v), all, 0) : all;
        sum = v == 0 ? x : sum + x;
        squares += x * x;
    }
    real_w both[2] = {across_sum(sum), across_sum(squares)};
    if (CENTRES && with_squares)
        team_sums(both, totals);
    else
        both[!CENTRES] = team_sum(both[!CENTRES], totals);
    const moments_t moments = {both[0], both[1]};
    return moments;
}

/* Centring may leave much smaller squares, and it is the squares that say whether to centre. */
INLINE bool leaves_range(moments_t m)
{
    const REAL least = FLOOR * FLOOR, small = TWO_TO(REAL, -BIAS(REAL) * (CENTRES ? 1 : 2) / 3);
    const W(int) floored = MASK((CENTRES ? m.sum : (real_w)0) == 0) & (least > small ? -1 : 0);
    const W(int) fits = MASK(m.squares + least < TWO_TO(REAL, BIAS(REAL) - 2)) & (MASK(m.squares > small) | floored);
    return any_output(MASK(fits == 0));
}

/* The plain sums of the elements and of their squares serve ordinary data. If those are out of range,
 * the elements are scaled and added up again. If they would cancel by more than a few bits, the anchor
 * moves to the mean, once or twice. It is then the nearest number to that, so no further than the spread. */
INLINE void terms_of_block(terms_t *terms, block_t *b, totals_t *totals, const geometry_t *g)
{
    const real_w count = SKIPS && AVERAGES ? team_sum(CONVERT(W(REAL), count_of(b)), totals) : (real_w)(REAL)g->length;
    const real_w share = 1 / count;
    moments_t m;
    m.sum = m.squares = terms->anchor = 0;
    terms->scale = 1;
    if (VOTES || IN_SQUARES_FIT)
        m = moments_of(b, terms, 0, VOTES, totals, g);
    const bool scales = !IN_SQUARES_FIT && any_team(leaves_range(m), totals);
    if (RARELY(scales)) {
        real_v top = FLOOR;
        FOR_VECTORS(v, b) {
            widen_again(b, v, PEAK_PASS, g);
            top = REAL_MAX(fabs(reals(b, v, 0)), top);
        }
        terms->scale = scale_of(exponent_for(team_max(across_max(top), totals)));
        m = moments_of(b, terms, 1, false, totals, g);
    }
#if CENTRES
    UNROLLED for (int pass = 2; pass <= 3; pass++) {
        const real_w rough = m.sum * share;
        if (!RARELY(scales || any_team(any_output(MASK(m.sum * rough > m.squares * (5 / (REAL)6))), totals)))
            break;
        /* One step of Newton's makes this quotient exact for a constant slice. */
        terms->anchor += fma(fma(-rough, count, m.sum), share, rough);
        m = moments_of(b, terms, pass, VOTES || pass == 3, totals, g);
    }
    terms->rest = m.sum * share;
    m.squares = LARGER((real_w)0, m.squares - m.sum * terms->rest);
#endif
    set_factor(terms, m.squares, share);
}

#endif

INLINE real_v normalised(const terms_t *terms, real_v x)
{
    const real_v factor = spread_real(terms->factor);
#if CENTRES && HOLDS_SLICES
    const real_v offset = spread_real(terms->rest * terms->factor);
    return from_anchor(terms, x) * factor - offset;
#elif CENTRES
    return (from_anchor(terms, x) - spread_real(terms->rest)) * factor;
#else
    return from_anchor(terms, x) * factor;
#endif
}

INLINE void make_results(real_v parts[2], const terms_t *terms, const block_t *b, int v, const geometry_t *g)
{
    real_v y = normalised(terms, values(b, v));
#if defined(WEIGHT_INPUT) && defined(BIAS_INPUT)
    y = y * CONVERT(V(REAL), b->CAT(input, WEIGHT_INPUT)[v]) + CONVERT(V(REAL), b->CAT(input, BIAS_INPUT)[v]);
#elif defined(WEIGHT_INPUT)
    y *= CONVERT(V(REAL), b->CAT(input, WEIGHT_INPUT)[v]);
#elif defined(BIAS_INPUT)
    y += CONVERT(V(REAL), b->CAT(input, BIAS_INPUT)[v]);
#endif
    parts[0] = MASKS ? PICK_V(REAL, chosen(b, v), y, NOTHING) : y;
}
