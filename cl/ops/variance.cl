/* var and std. Elements are measured from an anchor that follows the mean, so
 * nothing cancels when the mean dwarfs the spread. The mean is anchor + rest,
 * which has twice the precision of either. */
/* Needs: CORRECTION, INDEX, IN_BYTES, IN_SQUARES_FIT, NVIDIA, REAL, REAL_BITS, ROOT, SKIP_NAN,
 * VALUE, WHOLE_SLICES. */

#define RESULT REAL

#define STATE \
    FIELD(TOTAL, squares) /* of the deviations from the mean */ \
    FIELD(REAL, rest) \
    FIELD(VALUE, anchor) \
    FIELD(INDEX, count)
typedef struct { STATE } state_t;

/* The squares of 64-bit integers would overflow f32, so they are
 * divided by this first. */
#define SCALE (REAL)(!IN_IS_REAL && IN_BYTES == 8 && REAL_BITS == 32 ? 0x1p28f : 1)

#define CAN_OVERFLOW (IN_IS_REAL && !IN_SQUARES_FIT)
#define IS_FINITE(x) (fabs(x) < HIGHEST(REAL))

/* x - y. Integers are subtracted before they are rounded. */
#if IN_IS_REAL
#define DIFFERENCE(S, x, y) ((x) - (y))
#define ANCHOR_MAX REAL_MAX
#elif IN_BYTES <= 4 && REAL_BITS == 64
#define DIFFERENCE(S, x, y) (CONVERT(S(REAL), x) - CONVERT(S(REAL), y))
#define ANCHOR_MAX LARGER
#else
#define DIFFERENCE(S, x, y) (CONVERT(S(REAL), abs_diff(x, y)) * PICK_##S(REAL, (x) < (y), -1 / SCALE, 1 / SCALE))
#define ANCHOR_MAX LARGER
#endif

DEFINE_ACROSS(PER_SLOT(across_anchor), VALUE, ANCHOR_MAX)

INLINE state_t identity(void)
{
    const state_t zero = {{0, 0}};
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
    const W(ulong) step = BITCAST(W(ulong), CONVERT(W(long), clamp(rest * SCALE, -limit, limit)));
    const value_w anchor = CONVERT(W(VALUE), CONVERT(W(ulong), s->anchor) + step);
#endif
    s->rest = rest - DIFFERENCE(W, anchor, s->anchor);
    s->anchor = anchor;
}

/* The sums of a block's deviations from the anchor, and of their squares. */
INLINE real_w PER_SLOT(deviate)(const state_t *s, const block_t *b, real_w *gross)
{
    const value_v anchor = spread_value(s->anchor);
    real_v sum = 0, squares = 0;
    FOR_VECTORS(v, b) {
        const value_v x = elements(b, v, anchor);
        const real_v deviation = DIFFERENCE(V, x, anchor);
        sum = v == 0 ? deviation : sum + deviation;
        squares += deviation * deviation;
    }
    *gross = across_sum(squares);
    return across_sum(sum);
}

/* An element of each output that takes part. */
INLINE value_w PER_SLOT(any_element)(const block_t *b)
{
    value_v top = LOWEST(VALUE);
    FOR_VECTORS(v, b)
        if (v == 0 || SKIP_NAN)
            top = v == 0 ? elements(b, v, LOWEST(VALUE)) : ANCHOR_MAX(elements(b, v, LOWEST(VALUE)), top);
    return PER_SLOT(across_anchor)(top);
}

/* Anchors the outputs that have no elements yet at the block's mean. It is found
 * from an element, which makes it exact for constant data. */
INLINE void PER_SLOT(start)(state_t *s, const block_t *b, W(int) starts, W(int) count)
{
    state_t first = identity();
    first.anchor = PER_SLOT(any_element)(b);
    real_w unused;
    const real_w move = PER_SLOT(deviate)(&first, b, &unused) * PER_SLOT(share)(CONVERT(W(INDEX), count));
    PER_SLOT(move_mean)(&first, IS_FINITE(move) ? move : (real_w)0);
    s->anchor = PICK_W(VALUE, starts, first.anchor, s->anchor);
}

/* Adds to the squares, and moves the mean. */
INLINE void PER_SLOT(update)(state_t *s, const block_t *b, real_w net, real_w move)
{
    if (CAN_OVERFLOW && any_output(CONVERT(W(int), !IS_FINITE(net)))) {
        /* Finite elements make the result infinite, and others make it NaN.
         * Multiplying by 0 would tell them apart, but Mesa makes that 0. */
        real_v probe = 0;
        FOR_VECTORS(v, b)
            probe += IS_FINITE(reals(b, v, 0)) ? (real_v)0 : (real_v)NAN;
        move = IS_FINITE(net) ? move : (real_w)0;
        net = IS_FINITE(net) ? net : across_sum(probe) + HIGHEST(REAL);
    }
    s->squares = add_to(s->squares, net);
    PER_SLOT(move_mean)(s, move);
}

#if WHOLE_SLICES && !SKIP_NAN

/* Two plain passes over the deviations from one element. */
INLINE void take(state_t *s, const block_t *b)
{
    s->count = CONVERT(W(INDEX), count_of(b));
    s->anchor = PER_SLOT(any_element)(b);
    real_w unused;
    const real_w move = PER_SLOT(deviate)(s, b, &unused) * PER_SLOT(share)(s->count);
    const value_v anchor = spread_value(s->anchor);
    real_v squares = 0;
    FOR_VECTORS(v, b) {
        const real_v from_mean = DIFFERENCE(V, elements(b, v, anchor), anchor) - spread_real(move);
        squares = PICK_V(REAL, present(b, v), squares + from_mean * from_mean, squares);
    }
    PER_SLOT(update)(s, b, across_sum(squares), move);
}

#else

INLINE void take(state_t *s, const block_t *b)
{
    const W(int) count = count_of(b);
    const W(int) starts = MASK(s->count == 0) & (count != 0);
    if (any_output(starts))
        PER_SLOT(start)(s, b, starts, count);

    /* From the anchor to the old mean, and from there to the new. */
    real_w gross;
    const real_w from_anchor = PER_SLOT(deviate)(s, b, &gross);
    const real_w from_mean = from_anchor - CONVERT(W(REAL), count) * s->rest;
    s->count += CONVERT(W(INDEX), count);
    const real_w move = from_mean * PER_SLOT(share)(s->count);
    PER_SLOT(update)(s, b, gross - s->rest * (from_anchor + from_mean) - from_mean * move, move);
}

#endif

INLINE state_t merge(state_t a, state_t b)
{
    a.anchor = PICK_W(VALUE, a.count == 0, b.anchor, a.anchor);
    const real_w apart = DIFFERENCE(W, b.anchor, a.anchor) + (b.rest - a.rest);
    const real_w before = CONVERT(W(REAL), a.count);
    a.count += b.count;
    real_w move = apart * (CONVERT(W(REAL), b.count) * PER_SLOT(share)(a.count));
    real_w between = apart * (move * before);
    if (CAN_OVERFLOW) {
        move = IS_FINITE(apart) ? move : (real_w)0;
        between = IS_FINITE(apart) ? between : (real_w)HIGHEST(REAL);
    }
    a.squares = add_to(a.squares, b.squares.sum + between);
    PER_SLOT(move_mean)(&a, move);
    return a;
}

INLINE real_w finish(state_t s, long length)
{
    const real_w divisor = CONVERT(W(REAL), s.count) - CORRECTION;
    const real_w squares = s.squares.sum < 0 ? (real_w)0 : s.squares.sum;
    const W(int) defined = CONVERT(W(int), divisor > 0) & CONVERT(W(int), s.count > 0);
    const real_w variance = PICK_W(REAL, defined, squares / divisor, NAN);
    return ROOT ? sqrt(variance) * SCALE : variance * (SCALE * SCALE);
}

#undef CAN_OVERFLOW
#undef IS_FINITE
#undef SCALE
#undef DIFFERENCE
#undef ANCHOR_MAX
