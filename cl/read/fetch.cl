/* Fetches through the reader of one input, and never outside its view. */
/* Needs: COLUMNS, COVERS, GATHERS, GROUPED, IS_DENSE, IS_POSITION, MAY_REVERSE, OVERREADS, PACK,
 * PACKED, ROWS, SRC_BYTES, SRC_VALUE, STREAMS, TRANSPOSES, UNROLL, VECTOR. */

INLINE bool FROM(can_fetch_between)(offset_t from, offset_t to, const source_t *s)
{
    return FROM(can_fetch)(MAY_REVERSE ? min(from, to) : from, MAY_REVERSE ? max(from, to) : to, s);
}

/* Whether the reader can fetch a block's first whole vectors. */
INLINE bool FROM(can_read)(const cursor_t *c, offset_t vectors, const geometry_t *g)
{
    return (COLUMNS == 1 && !OVERREADS) ||
           FROM(can_fetch_between)(FROM(vector_at)(c, 0, g), FROM(vector_at)(c, (vectors - 1) / PACK, g), SOURCE(g));
}

/* Only for a block that can be read. */
INLINE void FROM(fetch_whole)(RAW raw[UNROLL], input_t in, const cursor_t *c, int vectors, const geometry_t *g)
{
#if TRANSPOSES
    FROM(fetch_block)(raw, in, c, vectors, g);
#else
    const int bytes = ROWS * COLUMNS * SRC_BYTES;
    UNROLLED for (int v = 0; v < UNROLL; v++) {
        /* Chosen by a branch, the first vector would be copied, and so waited for. */
        const offset_t at = FROM(vector_at)(c, v, g), first = FROM(vector_at)(c, 0, g);
        const bool starts_line = v * bytes % 64 < bytes || (ROWS == 1 && VECTOR > 1 && !PACKED);
        /* A vector's groups take turns. */
        const offset_t group = GROUPED > 1 ? FROM(component_at)(v * GROUPED % COLUMNS, SOURCE(g)) : 0;
        if ((IS_DENSE || GROUPED > 1) && starts_line && !STREAMS)
            foresee(ELEMENTS(in) + at + group, SOURCE(g)->run_stride * SRC_BYTES);
        if (v == 0 || v < vectors || !SKIPS_MISSING)
            raw[v] = FROM(fetch)(in, v < vectors ? at : first, SOURCE(g));
    }
#endif
}

INLINE void FROM(foresee_rows)(input_t in, const cursor_t *c, int rows, const geometry_t *g)
{
    const long row_bytes = SOURCE(g)->run_stride * SRC_BYTES, bytes = IS_DENSE && row_bytes < 2048 ? rows * row_bytes : 0;
    _Pragma("nounroll") for (long line = 0; line < bytes; line += 64)
        prefetch_line(ELEMENTS(in) + FROM(row_at)(c, c->row, g), LARGER(bytes, 4096) + line);
}

/* Fetches a block that holds whole slices, which cannot be cut into edges. */
INLINE void FROM(fetch_slices)(RAW raw[UNROLL], input_t in, const cursor_t *c, const geometry_t *g)
{
    if (FROM(can_read)(c, UNROLL, g)) {
        FROM(fetch_whole)(raw, in, c, UNROLL, g);
        return;
    }
    /* Moving the vectors along keeps them in registers, with no more code than for one. */
    _Pragma("unroll 1") for (int next = 0; next < UNROLL; next++) {
        UNROLLED for (int v = 0; v + 1 < UNROLL; v++)
            raw[v] = next ? raw[v + 1] : (RAW)0;
        raw[UNROLL - 1] = FROM(fetch_clamped)(ELEMENTS(in), FROM(vector_at)(c, next / PACK, g) + next % PACK, SOURCE(g));
    }
}

/* A wide load may cover elements beside the run. */
INLINE RAW FROM(fetch_edge)(input_t in, const cursor_t *c, offset_t row, const geometry_t *g)
{
    const offset_t at = FROM(row_at)(c, row, g);
    const bool wide = !GATHERS && FROM(can_fetch)(at, at, SOURCE(g));
    return wide ? FROM(fetch)(in, at, SOURCE(g)) : FROM(fetch_clamped)(ELEMENTS(in), at, SOURCE(g));
}

INLINE SRC_VALUE FROM(read_element)(input_t in, const cursor_t *c, offset_t row, const geometry_t *g)
{
    const offset_t at = FROM(row_at)(c, row, g);
#if IS_POSITION
    return BASE_OF(SOURCE(g)) + at;
#elif COVERS
    return FROM(decode_one)(FROM(numbered)(in, FROM(element_number)(at, SOURCE(g)), SOURCE(g)));
#else
    return FROM(decode_one)(ELEMENTS(in)[at]);
#endif
}
