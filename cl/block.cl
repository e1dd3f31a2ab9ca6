/* A block is one work-item's share of a tile: up to UNROLL units, which
 * neighbouring work-items interleave. Whole units need no masks. What is left
 * of a run, a peeled head or a short tail, is read as a block of one unit with
 * a mask, called an edge. */

typedef struct {
    value_v x[UNROLL];
    int units;
    bool is_edge; /* a constant wherever a block is used */
    int from, to; /* of an edge: the rows that lie in the run */
    int columns;  /* that exist */
    bool in_order;
    INDEX index, unit_weight, row_weight;
} block_t;

/* Where a block lies. Rows count along the run. */
typedef struct {
    place_t start; /* of the run */
    INDEX index;   /* of the run */
    offset_t row;
    int unit_rows; /* from one unit to the next */
    int head;      /* rows that are peeled off the run */
    int units;     /* whole ones */
    int tail;      /* rows in one more */
} cursor_t;

#define FOR_UNITS(u, block) \
    UNROLLED for (int u = 0; u < UNROLL; u++) if (u == 0 || u < (block)->units)

/* Which lanes hold elements of the run. */
INLINE V(int) present(const block_t *b)
{
    if (!b->is_edge || ROWS == 1)
        return (V(int))0 == 0;
    return PEELS ? (lane_rows() < b->to) & (lane_rows() >= b->from) : lane_rows() < b->to;
}

/* How many they are in the whole block, for each output. */
INLINE int present_rows(const block_t *b)
{
    return b->is_edge && ROWS > 1 ? b->to - (PEELS ? b->from : 0) : b->units * ROWS;
}

/* Absent rows may wrap. */
INLINE INDEX index_at(const cursor_t *c, offset_t row, const geometry_t *g)
{
    return c->index + (UNSIGNED(INDEX))row * (UNSIGNED(INDEX))g->run_weight;
}

INLINE cursor_t find_block(place_t input, tile_t tile, uint lane, const geometry_t *g)
{
    const uint lanes_log2 = STRATEGY_IS_ITEM ? 0 : g->run_lanes_log2;
    cursor_t c;
    c.start = input;
    FOR_INPUTS(i)
        c.start.of[i] += tile.offset.of[i];
    c.index = tile.index;
    c.unit_rows = ROWS << lanes_log2;
    c.head = PEELS ? -c.start.of[LEAD] & (VECTOR - 1) : 0;
    c.row = c.head + tile.number * (c.unit_rows * UNROLL) + lane * ROWS;
    const offset_t left = LARGER((offset_t)g->run_length - c.row, (offset_t)0);
    const uint rows = SMALLER(left, (offset_t)(c.unit_rows * UNROLL));
    c.units = PACKED ? UNROLL : (rows / ROWS + (1u << lanes_log2) - 1) >> lanes_log2;
    c.tail = ROWS > 1 ? max((int)rows - c.units * c.unit_rows, 0) : 0;
    return c;
}
