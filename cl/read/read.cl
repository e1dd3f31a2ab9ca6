/* Reads blocks straight from global memory: the same vectors of every input. */
/* Needs: COLUMNS, EACH_INPUT, HAS_WORDS, IMAGINARIES, INDEX, RAGGED, ROWS, TRANSPOSES, UNROLL,
 * VALUE. */

#define CAN_READ(i) && can_read_##i(c, vectors, g)

/* Whether wide loads of the first vectors stay inside the views. */
INLINE bool can_read(const cursor_t *c, offset_t vectors, const geometry_t *g)
{
    return true EACH_INPUT(CAN_READ);
}

#define FORESEE_ROWS(i) foresee_rows_##i(in, c, rows, g);

/* With STREAMS, reading a block prefetches nothing. Rows that are too short to be streams can be
 * prefetched with this, which asks in order for as many, a little further on. */
INLINE void foresee_rows(input_t in, const cursor_t *c, int rows, const geometry_t *g)
{
    EACH_INPUT(FORESEE_ROWS)
}

INLINE void label_block(block_t *b, const cursor_t *c, offset_t row, int vectors, const geometry_t *g)
{
    b->vectors = vectors;
    b->is_edge = false;
    b->from = b->to = b->unmasked = 0;
#if RAGGED
    b->columns = SMALLER(c->start.columns, (offset_t)COLUMNS);
#else
    b->columns = COLUMNS;
#endif
    b->index = index_at(c, row, g);
    b->row_weight = (INDEX)g->run_weight;
    b->vector_weight = (UNSIGNED(INDEX))g->run_weight * c->spacing;
}

#define READ_VECTORS(i) vector_##i vectors##i[UNROLL]; raw_##i raw##i[UNROLL]; \
                        read_vectors_##i(vectors##i, raw##i, in, c, vectors, g);

/* Reads at least one whole vector. */
INLINE void read_block(block_t *b, input_t in, const cursor_t *c, int vectors, const geometry_t *g)
{
    EACH_INPUT(READ_VECTORS)
    label_block(b, c, c->row, vectors, g);
    UNROLLED for (int v = 0; v < UNROLL; v++) {
        if (TRANSPOSES && v > 0 && v >= vectors)
            clear_vector(b, v);
        else
            put_vector(EACH_INPUT(NTH_VECTOR) b, v, g);
    }
#if HAS_WORDS
    UNROLLED for (int v = 0; v < UNROLL; v++)
        b->words[v] = raw0[v];
#endif
}

#define READ_EDGE(i) const raw_##i raw##i = fetch_edge_##i(in, c, row, g); \
                     const vector_##i edge##i = decode_##i(raw##i);
#define EDGE(i) edge##i,

/* Reads the vector at `row`, masked to the rows from `begin` to `end`. */
INLINE void read_edge(block_t *b, input_t in, const cursor_t *c, offset_t row, offset_t begin, offset_t end,
                      const geometry_t *g)
{
    label_block(b, c, row, 1, g);
    b->is_edge = true;
    b->from = LARGER(begin - row, (offset_t)0);
    b->to = SMALLER(end - row, (offset_t)ROWS);
    EACH_INPUT(READ_EDGE)
    put_vector(EACH_INPUT(EDGE) b, 0, g);
#if HAS_WORDS
    b->words[0] = raw0;
#endif
}

#define CAN_FETCH(i) && can_fetch_between_##i(row_at_##i(c, first, g), row_at_##i(c, last, g), &g->source[i])

/* Whether the vectors at the rows from `first` to `last` can be loaded, even if they are edges. */
INLINE bool can_read_masked(const cursor_t *c, offset_t first, offset_t last, const geometry_t *g)
{
    return true EACH_INPUT(CAN_FETCH);
}

/* Reads neighbouring vectors as one edge, masked to the rows from `begin` to `end`. The first must
 * hold one of those. */
INLINE void read_masked(block_t *b, input_t in, const cursor_t *c, offset_t begin, offset_t end, const geometry_t *g)
{
    const int to = SMALLER(end - c->row, (offset_t)(UNROLL * ROWS)), vectors = (uint)(to + ROWS - 1) / ROWS;
    EACH_INPUT(READ_VECTORS)
    label_block(b, c, c->row, UNROLL, g);
    b->is_edge = true;
    b->from = LARGER(begin - c->row, (offset_t)0);
    b->to = to;
    UNROLLED for (int v = 0; v < UNROLL; v++) {
        put_vector(EACH_INPUT(NTH_VECTOR) b, v, g);
#if HAS_WORDS
        b->words[v] = raw0[v];
#endif
    }
}

#ifndef IMAGINARIES

#define READ_ELEMENT(i) const element_##i x##i = read_element_##i(in, c, row, g);

/* Reads one value of the first channel, unless the mask leaves it out. */
INLINE bool read_element(VALUE *x, input_t in, const cursor_t *c, offset_t row, const geometry_t *g)
{
    EACH_INPUT(READ_ELEMENT)
    if (!is_chosen(EACH_INPUT(VARIABLE) g))
        return false;
    *x = element_of_0(EACH_INPUT(VARIABLE) g);
    return true;
}

#endif
