/* var and std. Elements are measured from an anchor that follows the mean, so
 * nothing cancels when the mean dwarfs the spread. The mean is anchor + rest,
 * which has twice the precision of either.
 *
 * Where squares can leave the range, the state is that of the elements times a
 * power of two. That scale is 1 until the squares come near an end of the range. So their sum is
 * never infinite: an infinite element makes it NaN. */
/* Needs: CORRECTION, INDEX, IN_BYTES, IN_SQUARES_FIT, NVIDIA, ON_CPU, REAL, REAL_BITS,
 * REAL_RESULT, RESULT, ROOT, UNROLL, VALUE, WHOLE_SLICES. */

#define RESULT REAL_RESULT
#define TRIES_FIRST
#undef SCALES
#if IN_IS_REAL && !IN_SQUARES_FIT
#define SCALES 1
#else
#define SCALES 0
#endif

#define STATE \
    FIELD(TOTAL, squares) /* of the deviations from the mean */ \
    FIELD(REAL, rest) \
    FIELD(VALUE, anchor) \
    FIELD(INDEX, count) \
    FIELD_IF(SCALES, SCALE, scale)
typedef struct { STATE } state_t;

/* The squares of 64-bit integers would overflow f32, so they are
 * divided by this first. */
#define UNIT (REAL)(!IN_IS_REAL && IN_BYTES == 8 && REAL_BITS == 32 ? 0x1p28f : 1)

/* x - y. Integers are subtracted before they are rounded. */
#if IN_IS_REAL
#define DIFFERENCE(S, x, y) ((x) - (y))
#define ANCHOR_MAX REAL_MAX
#elif IN_BYTES <= 4 && REAL_BITS == 64
#define DIFFERENCE(S, x, y) (CONVERT(S(REAL), x) - CONVERT(S(REAL), y))
#define ANCHOR_MAX LARGER
#else
#define DIFFERENCE(S, x, y) (CONVERT(S(REAL), abs_diff(x, y)) * PICK_##S(REAL, (x) < (y), -1 / UNIT, 1 / UNIT))
#define ANCHOR_MAX LARGER
#endif

DEFINE_TIMES_POWER(PER_SLOT(times_power), REAL)
DEFINE_ACROSS(PER_SLOT(across_anchor), VALUE, ANCHOR_MAX)

INLINE state_t identity(void)
{
    state_t zero = {{0, 0}};
#if SCALES
    zero.scale = 1;
#endif
    return zero;
}

/* 1 / count, or 1 for none. */
INLINE real_w PER_SLOT(share)(index_w count)
{
    const real_w n = CONVERT(W(REAL), LARGER(count, (index_w)1));
#if NVIDIA && REAL_BITS == 32 && !WHOLE_SLICES
    return native_recip(n);
#else
    return 1 / n;
#endif
}

INLINE void PER_SLOT(move_mean)(state_t *s, real_w by)
{
    const real_w rest = s->rest + by;
#if IN_IS_REAL
    const value_w anchor = s->anchor + rest;
#else
    const real_w limit = (REAL)0x1p62f;
    const W(ulong) step = BITCAST(W(ulong), CONVERT(W(long), clamp(rest * UNIT, -limit, limit)));
    const value_w anchor = CONVERT(W(VALUE), CONVERT(W(ulong), s->anchor) + step);
#endif
    s->rest = rest - DIFFERENCE(W, anchor, s->anchor);
    s->anchor = anchor;
}

/* A vector's deviations from the anchor, with 0 in the components that take no part. */
INLINE real_v PER_SLOT(deviations)(const state_t *s, const block_t *b, int v)
{
    const value_v anchor = spread_value(s->anchor);
#if SCALES
    /* Each form is the one that such compilers fuse. Either way the product is exact. */
    const real_v scale = spread_real(s->scale), all = ON_CPU ? values(b, v) * scale - anchor : mad(values(b, v), scale, -anchor);
    return SKIPS || is_masked(b, v) ? PICK_V(REAL, counted(b, v), all, 0) : all;
#else
    const value_v x = elements(b, v, anchor);
    return DIFFERENCE(V, x, anchor);
#endif
}

/* A CPU would spend most of a long block waiting for each addition, so there two sums take turns. */
#define CHAINS (ON_CPU && UNROLL >= 8 ? 2 : 1)

/* The sums of a block's deviations, and of their squares. */
INLINE real_w PER_SLOT(deviate)(const state_t *s, const block_t *b, real_w *gross)
{
    real_v sum[CHAINS] = {0}, squares[CHAINS] = {0};
    FOR_VECTORS(v, b) {
        const real_v deviation = PER_SLOT(deviations)(s, b, v);
        sum[v % CHAINS] = v < CHAINS ? deviation : sum[v % CHAINS] + deviation;
        squares[v % CHAINS] += deviation * deviation;
    }
    *gross = across_sum(CHAINS > 1 ? squares[0] + squares[CHAINS - 1] : squares[0]);
    return across_sum(CHAINS > 1 ? sum[0] + sum[CHAINS - 1] : sum[0]);
}

/* An element of each output that takes part. */
INLINE value_w PER_SLOT(any_element)(const state_t *s, const block_t *b)
{
    value_v top = LOWEST(VALUE);
    FOR_VECTORS(v, b)
        if (v == 0 || SKIPS)
            top = v == 0 ? elements(b, v, LOWEST(VALUE)) : ANCHOR_MAX(elements(b, v, LOWEST(VALUE)), top);
#if SCALES
    return PER_SLOT(across_anchor)(top) * s->scale;
#else
    return PER_SLOT(across_anchor)(top);
#endif
}

/* Anchors the outputs that have no elements yet at the block's mean. It is found
 * from an element, which makes it exact for constant data. */
INLINE void PER_SLOT(start)(state_t *s, const block_t *b, W(int) starts, W(int) count)
{
    state_t first = *s;
    first.rest = 0;
    first.anchor = PER_SLOT(any_element)(s, b);
    real_w unused;
    const real_w move = PER_SLOT(deviate)(&first, b, &unused) * PER_SLOT(share)(CONVERT(W(INDEX), count));
    PER_SLOT(move_mean)(&first, IS_FINITE(move) ? move : (real_w)0);
    s->anchor = PICK_W(VALUE, starts, first.anchor, s->anchor);
}

/* These give what a block adds to the squares, and how far it moves the mean. Of the state they
 * change only the anchor of an output that has no elements yet. */
INLINE real_w PER_SLOT(measure_part)(state_t *s, const block_t *b, real_w *move)
{
    const W(int) count = count_of(b);
    const W(int) starts = MASK(s->count == 0) & (count != 0);
    if (any_output(starts))
        PER_SLOT(start)(s, b, starts, count);

    /* From the anchor to the old mean, and from there to the new. */
    real_w gross;
    const real_w from_anchor = PER_SLOT(deviate)(s, b, &gross);
    const real_w from_mean = from_anchor - CONVERT(W(REAL), count) * s->rest;
    *move = from_mean * PER_SLOT(share)(s->count + CONVERT(W(INDEX), count));
    return gross - s->rest * (from_anchor + from_mean) - from_mean * *move;
}

/* Two plain passes over the deviations from one element. */
INLINE real_w PER_SLOT(measure_slice)(state_t *s, const block_t *b, real_w *move)
{
    s->anchor = PER_SLOT(any_element)(s, b);
    real_w unused;
    *move = PER_SLOT(deviate)(s, b, &unused) * PER_SLOT(share)(CONVERT(W(INDEX), count_of(b)));
    real_v squares = 0;
    FOR_VECTORS(v, b) {
        const real_v from_mean = PER_SLOT(deviations)(s, b, v) - spread_real(*move);
        squares = PICK_V(REAL, present(b, v), squares + from_mean * from_mean, squares);
    }
    return across_sum(squares);
}

INLINE real_w PER_SLOT(measure)(state_t *s, const block_t *b, real_w *move)
{
    return holds_slices(b) && !SKIPS ? PER_SLOT(measure_slice)(s, b, move) : PER_SLOT(measure_part)(s, b, move);
}

INLINE void PER_SLOT(update)(state_t *s, const block_t *b, real_w squares, real_w move)
{
    s->count += CONVERT(W(INDEX), count_of(b));
    s->squares = add_to_finite(s->squares, squares);
    PER_SLOT(move_mean)(s, move);
}

#if SCALES

/* Squares between these lose nothing that counts, and leave room to divide by any count. */
#define SMALL_SQUARES BITCAST(REAL, (SIGNED(REAL))(BIAS(REAL) / 3) << FRACTION(REAL))
#define LARGE_SQUARES BITCAST(REAL, (SIGNED(REAL))(BIAS(REAL) * 7 / 4) << FRACTION(REAL))

/* Beside an anchor that is not tiny, a deviation is either 0 or not tiny. */
INLINE W(int) PER_SLOT(is_extreme)(real_w squares, real_w anchor)
{
    const real_w step = anchor * (REAL)0x1p-20f, size = squares + step * step;
    return MASK(size < SMALL_SQUARES) | MASK(!(size < LARGE_SQUARES));
}

/* The exponent of a state's largest element, roughly. */
INLINE W(int) PER_SLOT(reach)(const state_t *s)
{
    return max(PER_SLOT(exponent_of)(s->anchor), PER_SLOT(exponent_of)(s->squares.sum) / 2) - PER_SLOT(exponent_of)(s->scale);
}

INLINE void PER_SLOT(rescale)(state_t *s, real_w scale)
{
    const W(int) by = PER_SLOT(exponent_of)(scale) - PER_SLOT(exponent_of)(s->scale);
    s->squares.sum = PER_SLOT(times_power)(s->squares.sum, 2 * by);
    s->squares.error = PER_SLOT(times_power)(s->squares.error, 2 * by);
    s->rest = PER_SLOT(times_power)(s->rest, by);
    s->anchor = PER_SLOT(times_power)(s->anchor, by);
    s->scale = scale;
}

INLINE real_w PER_SLOT(largest)(const block_t *b)
{
    real_v top = 0;
    FOR_VECTORS(v, b)
        top = REAL_MAX(fabs(reals(b, v, 0)), top);
    return across_max(top);
}

/* Whether some output needs another scale for a block. No scale helps with zeros, or once it is NaN. */
INLINE bool PER_SLOT(is_unfit)(const state_t *s, const block_t *b, real_w squares)
{
    const W(int) extreme = PER_SLOT(is_extreme)(s->squares.sum + squares, s->anchor);
    if (!RARELY(any_output(extreme)))
        return false;
    const W(int) zeros = MASK(PER_SLOT(largest)(b) == 0) & MASK(squares == 0);
    return any_output(extreme & !zeros & MASK(!IS_NAN(s->squares.sum)));
}

/* Gives each output a scale that suits both its state and a block. */
INLINE void PER_SLOT(refit)(state_t *s, const block_t *b)
{
    const W(int) reach = PER_SLOT(exponent_of)(PER_SLOT(largest)(b));
    if (holds_slices(b))
        s->scale = PER_SLOT(scale_for)(reach);
    else
        PER_SLOT(rescale)(s, PER_SLOT(scale_for)(max(PER_SLOT(reach)(s), reach)));
}

/* Gives two states one scale, at which they can be merged. */
INLINE void PER_SLOT(match)(state_t *a, state_t *b)
{
    const real_w apart = b->anchor - a->anchor;
    const real_w most = a->squares.sum + b->squares.sum + apart * apart * CONVERT(W(REAL), a->count);
    const W(int) unfit = MASK(a->scale != b->scale) | MASK(!(most < LARGE_SQUARES));
    if (RARELY(any_output(unfit))) {
        const W(int) reach = max(PER_SLOT(reach)(a), PER_SLOT(reach)(b));
        PER_SLOT(rescale)(a, PICK_W(REAL, unfit, PER_SLOT(scale_for)(reach), a->scale));
        PER_SLOT(rescale)(b, a->scale);
    }
}

#undef SMALL_SQUARES
#undef LARGE_SQUARES

#endif

INLINE bool try_take(state_t *s, const block_t *b)
{
#if SCALES && ON_CPU && !WHOLE_SLICES
    /* A CPU has no registers to spare for a scale, so here it is a constant. */
    if (any_output(MASK(s->scale != 1)))
        return false;
    s->scale = 1;
#endif
    real_w move;
    const real_w squares = PER_SLOT(measure)(s, b, &move);
#if SCALES
    if (PER_SLOT(is_unfit)(s, b, squares))
        return false;
#endif
    PER_SLOT(update)(s, b, squares, move);
    return true;
}

INLINE void take(state_t *s, const block_t *b)
{
#if SCALES
    PER_SLOT(refit)(s, b);
#endif
    real_w move;
    const real_w squares = PER_SLOT(measure)(s, b, &move);
    PER_SLOT(update)(s, b, squares, move);
}

INLINE state_t merge(state_t a, state_t b)
{
#if SCALES
    PER_SLOT(match)(&a, &b);
#endif
    a.anchor = PICK_W(VALUE, a.count == 0, b.anchor, a.anchor);
    const real_w apart = DIFFERENCE(W, b.anchor, a.anchor) + (b.rest - a.rest);
    const real_w before = CONVERT(W(REAL), a.count);
    a.count += b.count;
    const real_w move = apart * (CONVERT(W(REAL), b.count) * PER_SLOT(share)(a.count));
    a.squares = add_to(a.squares, b.squares.sum + apart * (move * before));
    PER_SLOT(move_mean)(&a, move);
    return a;
}

INLINE W(RESULT) finish(state_t s, long length)
{
    const real_w divisor = CONVERT(W(REAL), s.count) - CORRECTION;
    const real_w squares = s.squares.sum < 0 ? (real_w)0 : s.squares.sum;
    const W(int) defined = CONVERT(W(int), divisor > 0) & CONVERT(W(int), s.count > 0);
    const real_w variance = PICK_W(REAL, defined, squares / divisor, NAN);
    const W(RESULT) result = CONVERT(W(RESULT), ROOT ? sqrt(variance) * UNIT : variance * (UNIT * UNIT));
#if SCALES
    if (RARELY(any_output(MASK(s.scale != 1)))) {
        const W(RESULT) unit = CONVERT(W(RESULT), QUOTIENT((real_w)1, s.scale));
        const W(RESULT) grown = ROOT ? result * unit : result * unit * unit;
        /* Rounding could take the spread of the largest numbers past them. */
        const RESULT most = ROOT && CORRECTION <= 0 ? FINITE_MAX(RESULT) : INFINITY;
        return IS_FINITE(result) ? fmin(grown, most) : grown;
    }
#endif
    return result;
}

#undef UNIT
#undef CHAINS
#undef DIFFERENCE
#undef ANCHOR_MAX
