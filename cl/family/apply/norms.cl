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
INLINE real_v deviations(const terms_t *terms, const block_t *b, int v)
{
    const real_v x = values(b, v) * spread_real(terms->scale);
    return CENTRES ? (x - spread_real(terms->anchor)) - spread_real(terms->rest) : x;
}

#if HOLDS_SLICES

INLINE real_w add_up_deviations(const terms_t *terms, const block_t *b, bool squared, totals_t *totals)
{
    real_v sum = 0;
    FOR_VECTORS(v, b) {
        const real_v all = deviations(terms, b, v);
        const real_v x = SKIPS || is_masked(b, v) ? PICK_V(REAL, counted(b, v), all, 0) : all;
        if (squared)
            sum += x * x;
        else
            sum = v == 0 ? x : sum + x;
    }
    return team_sum(across_sum(sum), totals);
}

INLINE void terms_of_block(terms_t *terms, const block_t *b, totals_t *totals, const geometry_t *g)
{
    terms->scale = 1;
    terms->anchor = terms->rest = 0;
#if !IN_SQUARES_FIT
    real_v top = FLOOR;
    FOR_VECTORS(v, b)
        top = REAL_MAX(fabs(reals(b, v, 0)), top);
    terms->scale = scale_of(exponent_for(team_max(across_max(top), totals)));
#endif
    const real_w count = SKIPS && AVERAGES ? team_sum(CONVERT(W(REAL), count_of(b)), totals) : (real_w)(REAL)g->length;
    const real_w share = 1 / count;
#if CENTRES
    terms->anchor = add_up_deviations(terms, b, false, totals) * share;
    /* One step of Newton's makes this quotient exact for a constant slice. */
    const real_w left = add_up_deviations(terms, b, false, totals), rough = left * share;
    terms->rest = rough + fma(-rough, count, left) * share;
#endif
    set_factor(terms, add_up_deviations(terms, b, true, totals), share);
}

#endif

INLINE void make_results(real_v parts[2], const terms_t *terms, const block_t *b, int v, const geometry_t *g)
{
    real_v y = deviations(terms, b, v) * spread_real(terms->factor);
#if defined(WEIGHT_INPUT) && defined(BIAS_INPUT)
    y = y * CONVERT(V(REAL), b->CAT(input, WEIGHT_INPUT)[v]) + CONVERT(V(REAL), b->CAT(input, BIAS_INPUT)[v]);
#elif defined(WEIGHT_INPUT)
    y *= CONVERT(V(REAL), b->CAT(input, WEIGHT_INPUT)[v]);
#elif defined(BIAS_INPUT)
    y += CONVERT(V(REAL), b->CAT(input, BIAS_INPUT)[v]);
#endif
    parts[0] = MASKS ? PICK_V(REAL, chosen(b, v), y, NOTHING) : y;
}
