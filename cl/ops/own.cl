/* The caller's own operator. Its functions take one element and one state, so
 * here each output has a state of its own. */

#define RESULT OWN_RESULT
#define CALLER(name) CAT(name##_own, SLOT)

typedef CALLER(state_t) OWN(lane);

typedef struct {
    OWN(lane) lane[WIDTH];
#if FILLS_PADDING && STATE_IS_PADDED && OWN_BYTES % 8 == 4
    int filler[WIDTH];
#endif
} __attribute__((aligned(4))) state_t;

INLINE state_t identity(void)
{
    state_t s;
    UNROLLED for (int c = 0; c < WIDTH; c++)
        s.lane[c] = CALLER(identity)();
    return s;
}

/* Takes in lane l of unit u, if it takes part. */
INLINE void OWN(take_lane)(OWN(lane) *s, VALUE x, int takes_part, int u, int l, const block_t *b)
{
    const INDEX index = (UNSIGNED(INDEX))b->index + u * (UNSIGNED(INDEX))b->unit_weight +
                        l / COLUMNS * (UNSIGNED(INDEX))b->row_weight;
    if (((!SKIP_NAN && (!b->is_edge || ROWS == 1)) || takes_part) && (!RAGGED || l % COLUMNS < b->columns))
        CALLER(take)(s, x, index);
}

#if ON_CPU && ROWS > 1

/* Each lane gathers a state of its own in a loop, which the compiler can make
 * into vector code whatever the laws of the arithmetic. */
INLINE void take(state_t *s, const block_t *b)
{
    LANES_V(VALUE) x[UNROLL];
    LANES_V(int) counts[UNROLL];
    OWN(lane) part[VECTOR];
    UNROLLED for (int u = 0; u < UNROLL; u++) {
        x[u].all = b->x[u < b->units ? u : 0];
        counts[u].all = u < b->units ? counted(b, u) : (V(int))0;
    }
    _Pragma("nounroll") for (int l = 0; l < ROWS * COLUMNS; l++) {
        OWN(lane) own = CALLER(identity)();
        FOR_UNITS(u, b)
            OWN(take_lane)(&own, x[u].lane[l], counts[u].lane[l], u, l, b);
        part[l] = own;
    }
    UNROLLED for (int rows = ROWS; rows > 1; rows -= rows / 2)
        UNROLLED for (int l = 0; l < rows / 2 * COLUMNS; l++)
            part[l] = CALLER(merge)(part[l], part[l + (rows - rows / 2) * COLUMNS]);
    UNROLLED for (int c = 0; c < COLUMNS; c++)
        s->lane[c] = CALLER(merge)(s->lane[c], part[c]);
}

#else

INLINE void take(state_t *s, const block_t *b)
{
    UNROLLED for (int c = 0; c < COLUMNS; c++) {
        OWN(lane) own = s->lane[c];
        FOR_UNITS(u, b) {
            const LANES_V(VALUE) x = {b->x[u]};
            const LANES_V(int) counts = {counted(b, u)};
            UNROLLED for (int l = c; l < ROWS * COLUMNS; l += COLUMNS)
                OWN(take_lane)(&own, x.lane[l], counts.lane[l], u, l, b);
        }
        s->lane[c] = own;
    }
}

#endif

INLINE state_t merge(state_t a, state_t b)
{
    UNROLLED for (int c = 0; c < COLUMNS; c++)
        a.lane[c] = CALLER(merge)(a.lane[c], b.lane[c]);
    return a;
}

#ifdef VALUES_TARGET
INLINE W(RESULT) finish(state_t s, long length)
{
    LANES_W(RESULT) result = {0};
    UNROLLED for (int c = 0; c < COLUMNS; c++)
        result.lane[c] = CALLER(finish)(s.lane[c], length);
    return result.all;
}
#endif

#ifdef INDICES_TARGET
INLINE W(long) locate(state_t s)
{
    LANES_W(long) index = {0};
    UNROLLED for (int c = 0; c < COLUMNS; c++)
        index.lane[c] = CALLER(locate)(s.lane[c]);
    return index.all;
}
#endif

#undef CALLER
