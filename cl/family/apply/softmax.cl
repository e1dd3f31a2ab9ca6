/* softmax and log_softmax, to the interface in then.cl. The last slot is a logsumexp. An element of
 * -inf is as one that the mask leaves out. */
/* Needs: HOLDS_SLICES, LOGARITHM, MASKS, REAL, SKIP_NAN, SLOT. */

#define NOTHING (LOGARITHM ? -INFINITY : 0)

typedef struct {
    real_w shift;  /* finite, and within 1 of the largest element */
    real_w factor; /* 1 over the sum of exp(x - shift), or that sum's logarithm */
} terms_t;

INLINE void set_terms(terms_t *terms, real_w shift, real_w sum)
{
    const real_w factor = LOGARITHM ? PER_SLOT(log_w)(sum) : 1 / sum;
    terms->shift = shift;
    terms->factor = sum == 0 ? (real_w)0 : sum < (REAL)INFINITY ? factor : (real_w)NAN;
}

INLINE void terms_of_state(terms_t *terms, const fold_t *all, long length, const geometry_t *g)
{
    const state_t *s = &all->CAT(slot, SLOT);
    const real_w shift = REAL_MAX(s->shift, s->apart);
    set_terms(terms, shift, PER_SLOT(add_exp_w)(PER_SLOT(rescale)(*s, shift).total.sum, s->apart - shift));
}

/* Where a team holds widened elements, the compiler keeps these from their sum for their results. */
INLINE real_v exponentials(const block_t *b, int v, real_w shift)
{
    return PER_SLOT(add_exp_v)((real_v)-0.0f, reals(b, v, -INFINITY) - spread_real(shift));
}

#if HOLDS_SLICES
INLINE void terms_of_block(terms_t *terms, const block_t *b, totals_t *totals, const geometry_t *g)
{
    const real_w shift = team_max(PER_SLOT(peak_of)(b), totals);
    real_v sum = 0;
    FOR_VECTORS(v, b)
        sum = v == 0 ? exponentials(b, v, shift) : sum + exponentials(b, v, shift);
    set_terms(terms, shift, team_sum(across_sum(sum), totals));
}
#endif

INLINE void make_results(real_v parts[2], const terms_t *terms, const block_t *b, int v, const geometry_t *g)
{
    const real_v x = values(b, v), factor = spread_real(terms->factor);
    const real_v y = LOGARITHM ? (x - spread_real(terms->shift)) - factor : exponentials(b, v, terms->shift) * factor;
    parts[0] = SKIP_NAN ? (x == x ? y : x) : y;
    if (MASKS)
        parts[0] = PICK_V(REAL, chosen(b, v), parts[0], NOTHING);
}
