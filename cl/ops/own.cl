/* The caller's own operator. Its functions take one element and one state, so
 * here each output has a separate state. */
/* Needs: COLUMNS, FILLS_PADDING, GIVES_VALUES, IMAGINARIES, INDEX, INDICES_TARGET, MASKS,
 * ON_CPU, OWN_BYTES, OWN_COUNT_BYTES, OWN_RESULT, RAGGED, RESULT, ROWS, SLOT, STATE_IS_PADDED,
 * UNROLL, VALUE, VECTOR, WIDTH. */

#define RESULT OWN_RESULT
#define CALLER(name) CAT(CAT(foldcl_own, SLOT), _##name)

/* A complex element, or any pair of reals, comes as one value. */
#ifdef IMAGINARIES
#define SECONDS(b, v) (b)->IMAGINARIES[v]
#define ELEMENT(x, y) (CAT(VALUE, 2))(x, y)
#else
#define SECONDS(b, v) 0
#define ELEMENT(x, y) x
#endif

#define STATE_IS_ARRAY
#if MASKS
/* Its `length` counts the elements that the mask lets in: in two words, to need no padding. */
typedef struct {
    CALLER(state_t) own;
    uint count[OWN_COUNT_BYTES / 4];
} PER_SLOT(single);
#define CALLERS(single) (single).own

INLINE long PER_SLOT(length_of)(const PER_SLOT(single) *s)
{
    return upsample(s->count[1], s->count[0]);
}

INLINE void PER_SLOT(lengthen)(PER_SLOT(single) *s, long by)
{
    const long length = PER_SLOT(length_of)(s) + by;
    s->count[0] = (uint)length;
    s->count[1] = (uint)(length >> 32);
}
#else
typedef CALLER(state_t) PER_SLOT(single);
#define CALLERS(single) (single)
#endif

typedef struct {
    PER_SLOT(single) of[WIDTH];
#if FILLS_PADDING && STATE_IS_PADDED && OWN_BYTES % 8 == 4
    int filler[WIDTH];
#endif
} __attribute__((aligned(4))) state_t;

INLINE state_t identity(void)
{
    state_t s;
    UNROLLED for (int c = 0; c < CALLS(WIDTH); c++) {
        CALLERS(s.of[c]) = CALLER(identity)();
#if MASKS
        UNROLLED for (int w = 0; w < OWN_COUNT_BYTES / 4; w++)
            s.of[c].count[w] = 0;
#endif
    }
    return s;
}

INLINE void PER_SLOT(count_block)(state_t *s, const block_t *b)
{
#if MASKS
    V(int) each = 0;
    FOR_VECTORS(v, b)
        each += PICK_V(int, chosen(b, v), 1, 0);
    const COMPONENTS_W(int) count = {across_sum_int(each)};
    UNROLLED for (int c = 0; c < COLUMNS; c++)
        PER_SLOT(lengthen)(&s->of[c], count.at[c]);
#endif
}

/* Takes in component j of vector v, if it takes part. */
INLINE void PER_SLOT(take_component)(CALLER(state_t) *s, VALUE x, VALUE y, int takes_part, int v, int j,
                                     const block_t *b)
{
    const INDEX index = (UNSIGNED(INDEX))b->index + v * (UNSIGNED(INDEX))b->vector_weight +
                        j / COLUMNS * (UNSIGNED(INDEX))b->row_weight;
    if (((!SKIPS && !is_masked(b, v)) || takes_part) && (!RAGGED || j % COLUMNS < b->columns))
        CALLER(take)(s, ELEMENT(x, y), index);
}

#if ON_CPU && ROWS > 1

/* Each component gathers a separate state in a loop, which the compiler can make
 * into vector code whatever the laws of the arithmetic. */
INLINE void take(state_t *s, const block_t *b)
{
    COMPONENTS_V(VALUE) x[UNROLL], y[UNROLL];
    COMPONENTS_V(int) counts[UNROLL];
    CALLER(state_t) part[VECTOR];
    UNROLLED for (int v = 0; v < UNROLL; v++) {
        x[v].all = values(b, v < b->vectors ? v : 0);
        y[v].all = SECONDS(b, v < b->vectors ? v : 0);
        counts[v].all = v < b->vectors ? counted(b, v) : (V(int))0;
    }
    _Pragma("nounroll") for (int j = 0; j < ROWS * COLUMNS; j++) {
        CALLER(state_t) single = CALLER(identity)();
        FOR_VECTORS(v, b)
            PER_SLOT(take_component)(&single, x[v].at[j], y[v].at[j], counts[v].at[j], v, j, b);
        part[j] = single;
    }
    UNROLLED for (int rows = ROWS; rows > 1; rows -= rows / 2)
        UNROLLED for (int j = 0; j < rows / 2 * COLUMNS; j++)
            part[j] = CALLER(merge)(part[j], part[j + (rows - rows / 2) * COLUMNS]);
    UNROLLED for (int c = 0; c < COLUMNS; c++)
        CALLERS(s->of[c]) = CALLER(merge)(CALLERS(s->of[c]), part[c]);
    PER_SLOT(count_block)(s, b);
}

#else

INLINE void take(state_t *s, const block_t *b)
{
    UNROLLED for (int c = 0; c < COLUMNS; c++) {
        CALLER(state_t) single = CALLERS(s->of[c]);
        FOR_VECTORS(v, b) {
            const COMPONENTS_V(VALUE) x = {values(b, v)}, y = {SECONDS(b, v)};
            const COMPONENTS_V(int) counts = {counted(b, v)};
            UNROLLED for (int j = c; j < CALLS(ROWS * COLUMNS); j += COLUMNS)
                PER_SLOT(take_component)(&single, x.at[j], y.at[j], counts.at[j], v, j, b);
        }
        CALLERS(s->of[c]) = single;
    }
    PER_SLOT(count_block)(s, b);
}

#endif

INLINE state_t merge(state_t a, state_t b)
{
    UNROLLED for (int c = 0; c < CALLS(COLUMNS); c++) {
        CALLERS(a.of[c]) = CALLER(merge)(CALLERS(a.of[c]), CALLERS(b.of[c]));
#if MASKS
        PER_SLOT(lengthen)(&a.of[c], PER_SLOT(length_of)(&b.of[c]));
#endif
    }
    return a;
}

#if GIVES_VALUES
INLINE W(RESULT) finish(state_t s, long length)
{
    COMPONENTS_W(RESULT) result = {0};
    UNROLLED for (int c = 0; c < CALLS(COLUMNS); c++) {
#if MASKS
        length = PER_SLOT(length_of)(&s.of[c]);
#endif
        result.at[c] = CALLER(finish)(CALLERS(s.of[c]), length);
    }
    return result.all;
}
#endif

#ifdef INDICES_TARGET
INLINE W(long) locate(state_t s)
{
    COMPONENTS_W(long) index = {0};
    UNROLLED for (int c = 0; c < CALLS(COLUMNS); c++)
        index.at[c] = CALLER(locate)(CALLERS(s.of[c]));
    return index.all;
}
#endif

#undef CALLER
#undef CALLERS
#undef SECONDS
#undef ELEMENT
