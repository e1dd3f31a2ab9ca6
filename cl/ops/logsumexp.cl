/* logsumexp, as shift + log(sum of exp(x - shift)). The shift is finite, and
 * moves up to the largest element only when that is well above it: a rescale
 * rounds, and rising data would otherwise round at every block.
 *
 * If the largest element is about 0 and the rest are far below, the result is about 0 too, and
 * 1 + the rest's sum would lose it. So such an element is kept apart, out of the sum. */
/* Needs: ON_CPU, REAL, REAL_BITS, REAL_RESULT, RESULT, ROWS, UNROLL, WHOLE_SLICES, WIDTH,
 * WRITES_RECORDS. */

#define RESULT REAL_RESULT
#define ABOUT_ZERO (REAL)0x1p-12f
#define FAR_BELOW (REAL)-2

#define STATE \
    FIELD(TOTAL, total) \
    FIELD(REAL, shift) \
    FIELD(APART, apart)
typedef struct { STATE } state_t;

INLINE state_t PER_SLOT(rescale)(state_t s, real_w shift)
{
    const real_w factor = PER_SLOT(add_exp_w)((real_w)-0.0f, s.shift - shift);
    s.total.sum *= factor;
    s.total.error *= factor;
    s.shift = shift;
    return s;
}

INLINE state_t identity(void)
{
    state_t nothing = {{0, 0}};
    nothing.shift = -FINITE_MAX(REAL);
    nothing.apart = -INFINITY;
    return nothing;
}

INLINE void PER_SLOT(rise_to)(state_t *s, real_w peak)
{
    *s = PER_SLOT(rescale)(*s, peak - s->shift > 1 ? peak : s->shift);
}

/* Only one element can stay apart. A second goes back into the sum. */
INLINE state_t merge(state_t a, state_t b)
{
    const real_w second = REAL_MIN(a.apart, b.apart);
    a.apart = REAL_MAX(a.apart, b.apart);
    PER_SLOT(rise_to)(&a, REAL_MAX(b.shift, second));
    a.total = add_to(a.total, PER_SLOT(add_exp_w)(PER_SLOT(rescale)(b, a.shift).total.sum, second - a.shift));
    return a;
}

#if WHOLE_SLICES && ROWS == 1 && UNROLL <= (ON_CPU ? 4 : 16) && !WRITES_RECORDS && BITS(RESULT) == REAL_BITS

/* The others' sum, for a result that may be denormal. Each term is the square of its root, scaled up. */
INLINE real_w PER_SLOT(add_up_faint)(const real_v others[UNROLL], real_w shift)
{
    real_w sum = 0;
    UNROLLED for (int v = 1; v < UNROLL; v++) {
        const real_w root = PER_SLOT(add_exp_w)((real_w)-0.0f, (others[v] - shift) * (REAL)0.5f);
        sum += root * (REAL)0x1p64f * root;
    }
    return sum * (REAL)0x1p-64f;
}

/* A slice of a few elements always keeps its largest apart, which saves an exponential. */
INLINE void take(state_t *s, const block_t *b)
{
    real_v others[UNROLL];
    s->apart = reals(b, 0, -INFINITY);
    UNROLLED for (int v = 1; v < UNROLL; v++) {
        const real_v x = v < b->vectors ? reals(b, v, -INFINITY) : (real_v)-INFINITY;
        others[v] = x > s->apart ? s->apart : x;
        s->apart = x > s->apart ? x : s->apart;
    }
    s->shift = REAL_MIN(REAL_MAX(s->apart, s->shift), (real_w)FINITE_MAX(REAL));
    s->total.sum = -0.0f;
    UNROLLED for (int v = 1; v < UNROLL; v++)
        s->total.sum = PER_SLOT(add_exp_w)(s->total.sum, others[v] - s->shift);
    if (RARELY(any_output(MASK(fabs(s->apart) + s->total.sum < LEAST_NORMAL(REAL) * (REAL)0x1p32f))))
        s->total.sum = PER_SLOT(add_up_faint)(others, s->shift);
}

INLINE real_w finish(state_t s, long length)
{
    const real_w all = 1 + s.total.sum;
    return s.apart + (PER_SLOT(log_w)(all) + (all < 2 ? s.total.sum - (all - 1) : (real_w)0));
}

#else

#define TRIES_FIRST

/* The largest element, or else the nearest finite number. */
INLINE real_w PER_SLOT(peak_of)(const block_t *b)
{
    real_v top = -FINITE_MAX(REAL);
#if COMPARES_WORDS
    if (!is_masked(b, 0))
        top = largest_unmasked(b);
#endif
    FOR_VECTORS(v, b)
        if (!COMPARES_WORDS || is_masked(b, v))
            top = REAL_MAX(reals(b, v, -INFINITY), top);
    const real_w peak = across_max(top);
    return REAL_MIN(COMPARES_WORDS ? REAL_MAX(peak, (real_w)-FINITE_MAX(REAL)) : peak, (real_w)FINITE_MAX(REAL));
}

/* A vector, with -inf for the elements that take no part, or are above `most`. */
INLINE real_v PER_SLOT(up_to)(const block_t *b, int v, real_v most)
{
    const real_v x = reals(b, v, -INFINITY);
    return x > most ? (real_v)-INFINITY : x;
}

INLINE real_w PER_SLOT(add_up)(const block_t *b, real_v most, real_w shift)
{
    const real_v shifts = spread_real(shift);
    real_v sum = 0;
    FOR_VECTORS(v, b)
        sum = PER_SLOT(add_exp_v)(sum, PER_SLOT(up_to)(b, v, most) - shifts);
    return across_sum(sum);
}

/* To save a branch, a GPU takes one output's declined block of f32 through the same steps. An
 * infinite shift then makes its terms 0. */
INLINE bool try_take(state_t *s, const block_t *b)
{
    const real_w peak = PER_SLOT(peak_of)(b);
    const bool rises = WHOLE_SLICES || any_output(CONVERT(W(int), peak - s->shift > 1));
    const bool declines = rises && any_output(MASK(fabs(peak) < ABOUT_ZERO));
    if (declines && (ON_CPU || WIDTH > 1 || REAL_BITS == 64))
        return false;
    const real_w to = declines ? s->shift : peak;
    if (WHOLE_SLICES)
        s->shift = to;
    else if (rises)
        PER_SLOT(rise_to)(s, to);
    s->total = add_to(s->total, PER_SLOT(add_up)(b, INFINITY, declines ? (real_w)INFINITY : s->shift));
    return !declines;
}

/* Keeps apart each peak that is about 0, stands alone in the block and finds room. */
INLINE void take(state_t *s, const block_t *b)
{
    real_v high = 0, others = -FINITE_MAX(REAL);
    FOR_VECTORS(v, b) {
        high += reals(b, v, -INFINITY) > FAR_BELOW ? (real_v)1 : (real_v)0;
        others = REAL_MAX(PER_SLOT(up_to)(b, v, FAR_BELOW), others);
    }
    const real_w peak = PER_SLOT(peak_of)(b);
    const W(int) moves = MASK(fabs(peak) < ABOUT_ZERO) & MASK(across_sum(high) == 1) & MASK(s->apart == -INFINITY);
    s->apart = PICK_W(REAL, moves, peak, s->apart);
    PER_SLOT(rise_to)(s, PICK_W(REAL, moves, across_max(others), peak));
    const real_v most = spread_real(PICK_W(REAL, moves, FAR_BELOW, INFINITY));
    s->total = add_to(s->total, PER_SLOT(add_up)(b, most, s->shift));
}

INLINE W(RESULT) finish(state_t s, long length)
{
    W(RESULT) lost = 0;
    if (RARELY(any_output(MASK(s.apart != -INFINITY)))) {
        /* The others' sum, in units of the element that is apart. The factor alone could underflow. */
        const W(RESULT) root = exp(CONVERT(W(RESULT), s.shift - s.apart) / 2);
        const W(RESULT) rest = CONVERT(W(RESULT), s.total.sum) * root * root;
        const real_w all = 1 + CONVERT(W(REAL), rest);
        const W(int) leads = MASK(s.shift < s.apart);
        /* log(1 + rest) is log(all) and what rounding that sum lost. */
        lost = PICK_W(RESULT, leads & MASK(all < 2), rest - CONVERT(W(RESULT), all - 1), 0);
        s.total.sum = PICK_W(REAL, leads, all, PER_SLOT(add_exp_w)(s.total.sum, s.apart - s.shift));
        s.shift = PICK_W(REAL, leads, s.apart, s.shift);
    }
    return CONVERT(W(RESULT), s.shift + PER_SLOT(log_w)(s.total.sum)) + lost;
}

#endif

#undef ABOUT_ZERO
#undef FAR_BELOW
