/* Reads blocks: the same vectors of every input, through the map if there is one. */
/* Needs: COLUMNS, EACH_INPUT, HAS_WORDS, INDEX, MAPS, PARAMETER_VALUES, RAGGED, ROWS, UNROLL,
 * VALUE, VECTOR. */

#define ELEMENT_PARAMETER(i) element_##i x##i,
#define VECTOR_PARAMETER(i) vector_##i x##i,
#define ARGUMENT(i) , x##i

INLINE VALUE element_of(EACH_INPUT(ELEMENT_PARAMETER) const geometry_t *g)
{
#if MAPS
    return caller_map(0 EACH_INPUT(ARGUMENT) PARAMETER_VALUES(g));
#else
    return x0;
#endif
}

/* A map is scalar code, which a CPU's compiler makes into vectors again. It is
 * kept from the components that lie beside the slices. */
#define OPEN_VECTOR(i) const union { vector_##i all; element_##i at[VECTOR]; } components##i = {x##i};
#define COMPONENT(i) components##i.at[j],

INLINE value_v vector_of(EACH_INPUT(VECTOR_PARAMETER) const block_t *b, const geometry_t *g)
{
#if MAPS
    EACH_INPUT(OPEN_VECTOR)
    const COMPONENTS_V(int) in_run = {present(b)};
    COMPONENTS_V(VALUE) to = {0};
    UNROLLED for (int j = 0; j < ROWS * COLUMNS; j++)
        if (in_run.at[j] && j % COLUMNS < b->columns)
            to.at[j] = element_of(EACH_INPUT(COMPONENT) g);
    return to.all;
#else
    return x0;
#endif
}

#define CAN_READ(i) && can_read_##i(c, vectors, g)

/* Whether wide loads of the first vectors stay inside the views. */
INLINE bool can_read(const cursor_t *c, offset_t vectors, const geometry_t *g)
{
    return true EACH_INPUT(CAN_READ);
}

INLINE void label_block(block_t *b, const cursor_t *c, offset_t row, int vectors, const geometry_t *g)
{
    b->vectors = vectors;
    b->is_edge = false;
    b->from = b->to = 0;
#if RAGGED
    b->columns = SMALLER(c->start.columns, (offset_t)COLUMNS);
#else
    b->columns = COLUMNS;
#endif
    b->in_order = g->in_order;
    b->index = index_at(c, row, g);
    b->row_weight = (INDEX)g->run_weight;
    b->vector_weight = (UNSIGNED(INDEX))g->run_weight * c->spacing;
}

#define READ_VECTORS(i) vector_##i vectors##i[UNROLL]; raw_##i raw##i[UNROLL]; \
                        read_vectors_##i(vectors##i, raw##i, in, c, vectors, g);
#define NTH_VECTOR(i) vectors##i[v],

/* Reads at least one whole vector. */
INLINE void read_block(block_t *b, input_t in, const cursor_t *c, int vectors, const geometry_t *g)
{
    EACH_INPUT(READ_VECTORS)
    label_block(b, c, c->row, vectors, g);
    UNROLLED for (int v = 0; v < UNROLL; v++)
        b->x[v] = vector_of(EACH_INPUT(NTH_VECTOR) b, g);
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
    b->in_order = false;
    b->from = LARGER(begin - row, (offset_t)0);
    b->to = SMALLER(end - row, (offset_t)ROWS);
    EACH_INPUT(READ_EDGE)
    b->x[0] = vector_of(EACH_INPUT(EDGE) b, g);
#if HAS_WORDS
    b->words[0] = raw0;
#endif
}

#define READ_ELEMENT(i) read_element_##i(in, c, row, g),

INLINE VALUE read_element(input_t in, const cursor_t *c, offset_t row, const geometry_t *g)
{
    return element_of(EACH_INPUT(READ_ELEMENT) g);
}

#define PREPARE(i) prepare_##i(in, c, busy, team, g);

/* Lets the readers work together on a tile. Every work-item of the group calls it. */
INLINE void prepare_tile(input_t *in, const cursor_t *c, bool busy, const team_t *team, const geometry_t *g)
{
    EACH_INPUT(PREPARE)
}
