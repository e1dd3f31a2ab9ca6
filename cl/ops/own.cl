/* The caller's own operator. Its functions take one element and one state, so
 * here each output has a separate state. */
/* Needs: COLUMNS, FILLS_PADDING, INDEX, INDICES_TARGET, ON_CPU, OWN_BYTES, OWN_RESULT, RAGGED,
 * ROWS, SKIP_NAN, SLOT, STATE_IS_PADDED, UNROLL, VALUE, VALUES_TARGET, VECTOR, WIDTH. */

#define RESULT OWN_RESULT
#define CALLER(name) CAT(CAT(foldcl_own, SLOT), _##name)

#define STATE_IS_ARRAY
typedef CALLER(state_t) PER_SLOT(single);

typedef struct {
    PER_SLOT(single) of[WIDTH];
#if FILLS_PADDING && STATE_IS_PADDED && OWN_BYTES % 8 == 4
    int filler[WIDTH];
#endif
} __attribute__((aligned(4))) state_t;

INLINE state_t identity(void)
{
    state_t s;
    UNROLLED for (int c = 0; c < CALLS(WIDTH); c++)
        s.of[c] = CALLER(identity)();
    return s;
}

/* Takes in component j of vector v, if it takes part. */
INLINE void PER_SLOT(take_component)(PER_SLOT(single) *s, VALUE x, int takes_part, int v, int j, const block_t *b)
{
    const INDEX index = (UNSIGNED(INDEX))b->index + v * (UNSIGNED(INDEX))b->vector_weight +
                        j / COLUMNS * (UNSIGNED(INDEX))b->row_weight;
    if (((!SKIP_NAN && !is_masked(b, v)) || takes_part) && (!RAGGED || j % COLUMNS < b->columns))
        CALLER(take)(s, x, index);
}

#if ON_CPU && ROWS > 1

/* Each component gathers a separate state in a loop, which the compiler can make
 * into vector code whatever the laws of the arithmetic. */
INLINE void take(state_t *s, const block_t *b)
{
    COMPONENTS_V(VALUE) x[UNROLL];
    COMPONENTS_V(int) counts[UNROLL];
    PER_SLOT(single) part[VECTOR];
    UNROLLED for (int v = 0; v < UNROLL; v++) {
        x[v].all = b->x[v < b->vectors ? v : 0];
        counts[v].all = v < b->vectors ? counted(b, v) : (V(int))0;
    }
    _Pragma("nounroll") for (int j = 0; j < ROWS * COLUMNS; j++) {
        PER_SLOT(single) single = CALLER(identity)();
        FOR_VECTORS(v, b)
            PER_SLOT(take_component)(&single, x[v].at[j], counts[v].at[j], v, j, b);
        part[j] = single;
    }
    UNROLLED for (int rows = ROWS; rows > 1; rows -= rows / 2)
        UNROLLED for (int j = 0; j < rows / 2 * COLUMNS; j++)
            part[j] = CALLER(merge)(part[j], part[j + (rows - rows / 2) * COLUMNS]);
    UNROLLED for (int c = 0; c < COLUMNS; c++)
        s->of[c] = CALLER(merge)(s->of[c], part[c]);
}

#else

INLINE void take(state_t *s, const block_t *b)
{
    UNROLLED for (int c = 0; c < COLUMNS; c++) {
        PER_SLOT(single) single = s->of[c];
        FOR_VECTORS(v, b) {
            const COMPONENTS_V(VALUE) x = {b->x[v]};
            const COMPONENTS_V(int) counts = {counted(b, v)};
            UNROLLED for (int j = c; j < CALLS(ROWS * COLUMNS); j += COLUMNS)
                PER_SLOT(take_component)(&single, x.at[j], counts.at[j], v, j, b);
        }
        s->of[c] = single;
    }
}

#endif

INLINE state_t merge(state_t a, state_t b)
{
    UNROLLED for (int c = 0; c < CALLS(COLUMNS); c++)
        a.of[c] = CALLER(merge)(a.of[c], b.of[c]);
    return a;
}

#ifdef VALUES_TARGET
INLINE W(RESULT) finish(state_t s, long length)
{
    COMPONENTS_W(RESULT) result = {0};
    UNROLLED for (int c = 0; c < CALLS(COLUMNS); c++)
        result.at[c] = CALLER(finish)(s.of[c], length);
    return result.all;
}
#endif

#ifdef INDICES_TARGET
INLINE W(long) locate(state_t s)
{
    COMPONENTS_W(long) index = {0};
    UNROLLED for (int c = 0; c < CALLS(COLUMNS); c++)
        index.at[c] = CALLER(locate)(s.of[c]);
    return index.all;
}
#endif

#undef CALLER
