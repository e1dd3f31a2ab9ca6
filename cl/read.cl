/* Reads blocks: the same units of every input, through the map if there is one. */

#define ELEMENT_PARAMETER(i) element_##i x##i,
#define UNIT_PARAMETER(i) unit_##i x##i,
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
 * kept from the lanes that lie beside the slices. */
#define OPEN_UNIT(i) const union { unit_##i all; element_##i lane[VECTOR]; } lanes##i = {x##i};
#define LANE(i) lanes##i.lane[l],

INLINE value_v unit_of(EACH_INPUT(UNIT_PARAMETER) const block_t *b, const geometry_t *g)
{
#if MAPS
    EACH_INPUT(OPEN_UNIT)
    const LANES_V(int) in_run = {present(b)};
    LANES_V(VALUE) to = {0};
    UNROLLED for (int l = 0; l < ROWS * COLUMNS; l++)
        if (in_run.lane[l] && l % COLUMNS < b->columns)
            to.lane[l] = element_of(EACH_INPUT(LANE) g);
    return to.all;
#else
    return x0;
#endif
}

#define CAN_READ(i) && can_read_##i(c, units, g)

/* Whether wide loads of the first units stay inside the views. */
INLINE bool can_read(const cursor_t *c, offset_t units, const geometry_t *g)
{
    return true EACH_INPUT(CAN_READ);
}

INLINE void label_block(block_t *b, const cursor_t *c, offset_t row, int units, const geometry_t *g)
{
    b->units = units;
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
    b->unit_weight = (UNSIGNED(INDEX))g->run_weight * c->unit_rows;
}

#define READ_UNITS(i) unit_##i units##i[UNROLL]; read_units_##i(units##i, in, c, units, g);
#define UNIT(i) units##i[u],

/* Reads at least one whole unit. */
INLINE void read_block(block_t *b, input_t in, const cursor_t *c, int units, const geometry_t *g)
{
    EACH_INPUT(READ_UNITS)
    label_block(b, c, c->row, units, g);
    UNROLLED for (int u = 0; u < UNROLL; u++)
        b->x[u] = unit_of(EACH_INPUT(UNIT) b, g);
}

#define READ_UNIT(i) read_unit_##i(in, c, row, g),

/* Reads the unit at `row`, masked to the rows from `begin` to `end`. */
INLINE void read_edge(block_t *b, input_t in, const cursor_t *c, offset_t row, offset_t begin, offset_t end,
                      const geometry_t *g)
{
    label_block(b, c, row, 1, g);
    b->is_edge = true;
    b->in_order = false;
    b->from = LARGER(begin - row, (offset_t)0);
    b->to = SMALLER(end - row, (offset_t)ROWS);
    b->x[0] = unit_of(EACH_INPUT(READ_UNIT) b, g);
}

#define READ_ELEMENT(i) read_element_##i(in, c, row, g),

INLINE VALUE read_element(input_t in, const cursor_t *c, offset_t row, const geometry_t *g)
{
    return element_of(EACH_INPUT(READ_ELEMENT) g);
}

#undef UNIT
