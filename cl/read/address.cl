/* Where the vectors of one input lie, and the read that is safe anywhere. */
/* Needs: COLUMNS, FETCHES_WORDS, GATHERS, GROUPED, INPUT, IS_DENSE, MAY_REVERSE, ON_CPU, PACK,
 * PACKED, ROWS, SPANS_RUNS, SRC_BYTES, SRC_STORAGE, TRANSPOSES, VECTOR. */

#undef SELDOM

/* Rare code stays a loop on a CPU, to build faster. On a GPU a loop would move
 * the vector from registers to memory. */
#if ON_CPU && (!GATHERS || TRANSPOSES || GROUPED > 1)
#define SELDOM _Pragma("nounroll")
#else
#define SELDOM UNROLLED
#endif

/* From a vector's first component to another. */
INLINE offset_t FROM(component_at)(int j, const source_t *s)
{
    if (GROUPED > 1)
        return j % GROUPED * PACK + j % COLUMNS / GROUPED * (offset_t)s->column_stride;
    return IS_DENSE ? j : j % COLUMNS * (offset_t)s->column_stride + j / COLUMNS % ROWS * (offset_t)s->run_stride;
}

/* Whether all components of the vectors from `low` to `high` are inside the view. */
INLINE bool FROM(components_fit)(offset_t low, offset_t high, const source_t *s)
{
    const offset_t down = (ROWS - 1) * (offset_t)s->run_stride, within = (GROUPED - 1) * PACK;
    const offset_t across = (COLUMNS / GROUPED - 1) * (offset_t)s->column_stride;
    if (!MAY_REVERSE)
        return high + down + across + within <= (offset_t)s->last;
    return low + SMALLER(down, 0) + SMALLER(across, 0) >= (offset_t)FIRST_OF(s) &&
           high + LARGER(down, 0) + LARGER(across, 0) + within <= (offset_t)s->last;
}

INLINE SRC_STORAGE FROM(element_clamped)(const __global SRC_STORAGE *in, offset_t at, int j, const source_t *s)
{
    const offset_t offset = LARGER(at + FROM(component_at)(j, s), (offset_t)FIRST_OF(s));
    return in[SMALLER(offset, (offset_t)s->last)];
}

/* Reads a vector component by component, and never outside the view. */
INLINE RAW FROM(fetch_clamped)(const __global SRC_STORAGE *in, offset_t at, const source_t *s)
{
#if FETCHES_WORDS
    /* Intel's compiler keeps words in memory if parts of them are assigned. */
    union { RAW all; uint word[VECTOR_WORDS]; } x = {0};
    UNROLLED for (int j = 0; j < VECTOR; j++) {
        const uint part = (uint)FROM(element_clamped)(in, at, j, s) & ((1u << 8 * SRC_BYTES) - 1);
        x.word[j * SRC_BYTES / 4] |= part << j * SRC_BYTES % 4 * 8;
    }
#else
    COMPONENTS_V(SRC_STORAGE) x;
    SELDOM for (int j = 0; j < VECTOR; j++)
        x.at[j] = FROM(element_clamped)(in, at, j, s);
#endif
    return x.all;
}

/* From one row of a run to the next. */
INLINE offset_t FROM(run_stride)(const geometry_t *g)
{
    return IS_DENSE && (ROWS > 1 || VECTOR == 1) ? COLUMNS : (offset_t)SOURCE(g)->run_stride;
}

INLINE offset_t FROM(row_at)(const cursor_t *c, offset_t row, const geometry_t *g)
{
    return c->start.of[INPUT] + row * FROM(run_stride)(g);
}

INLINE offset_t FROM(vector_at)(const cursor_t *c, offset_t v, const geometry_t *g)
{
    const uint run = max((uint)g->run_length, 1u);
    if (SPANS_RUNS)
        return FROM(row_at)(c, (uint)v % run, g) + (uint)v / run * (offset_t)SOURCE(g)->reduced_stride[1];
    if (PACKED && IS_DENSE)
        return c->start.of[INPUT] + v * VECTOR;
    return FROM(row_at)(c, c->row, g) + v * (c->spacing * FROM(run_stride)(g));
}
