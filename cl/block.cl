/* A block is one work-item's share of a tile: up to UNROLL units, which
 * neighbouring work-items interleave. Whole units need no masks. What is left
 * of a run, a peeled head or a short tail, is read as a block of one unit with
 * a mask, called an edge. */

#define PEELS (LOAD == LOAD_ALIGNED && COLUMNS == 1 && VECTOR > 1)

typedef struct {
    value_v x[UNROLL];
    int units;
    bool is_edge; /* a constant wherever a block is used */
    int present;  /* of an edge: a bit for each lane that lies in the run */
    bool in_order;
    INDEX index, unit_weight, row_weight;
} block_t;

/* Where a block lies. Rows count along the run. */
typedef struct {
    offset_t start; /* of the run */
    INDEX index;    /* of the run */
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
    return (lane_bits() & (b->is_edge && ROWS > 1 ? b->present : -1)) != 0;
}

INLINE offset_t run_stride(const geometry_t *g)
{
    return ROWS > 1 && LOAD != LOAD_GATHER ? COLUMNS : (offset_t)g->run_stride;
}

INLINE offset_t unit_at(const cursor_t *c, offset_t u, const geometry_t *g)
{
    if (PACKED)
        return c->start + u * VECTOR;
    return c->start + c->row * run_stride(g) + u * (c->unit_rows * run_stride(g));
}

/* Absent rows may wrap. */
INLINE INDEX index_at(const cursor_t *c, offset_t row, const geometry_t *g)
{
    return c->index + (UNSIGNED(INDEX))row * (UNSIGNED(INDEX))g->run_weight;
}

INLINE cursor_t find_block(offset_t input, tile_t tile, uint lane, const geometry_t *g)
{
    const uint lanes_log2 = STRATEGY_IS_ITEM ? 0 : g->run_lanes_log2;
    cursor_t c;
    c.start = input + tile.offset;
    c.index = tile.index;
    c.unit_rows = ROWS << lanes_log2;
    c.head = PEELS ? -c.start & (VECTOR - 1) : 0;
    c.row = c.head + tile.number * (c.unit_rows * UNROLL) + lane * ROWS;
    const offset_t left = LARGER((offset_t)g->run_length - c.row, (offset_t)0);
    const uint rows = SMALLER(left, (offset_t)(c.unit_rows * UNROLL));
    c.units = PACKED ? UNROLL : (rows / ROWS + (1u << lanes_log2) - 1) >> lanes_log2;
    c.tail = ROWS > 1 ? max((int)rows - c.units * c.unit_rows, 0) : 0;
    return c;
}

/* Whether wide loads of the first units stay inside the view. */
INLINE bool can_read(const cursor_t *c, offset_t units, const geometry_t *g)
{
    return (COLUMNS == 1 && LOAD != LOAD_SHIFTED) || can_fetch(unit_at(c, 0, g), unit_at(c, units - 1, g), g);
}

INLINE void label_block(block_t *b, const cursor_t *c, offset_t row, const geometry_t *g)
{
    b->in_order = g->in_order && !b->is_edge;
    b->index = index_at(c, row, g);
    b->row_weight = (INDEX)g->run_weight;
    b->unit_weight = (UNSIGNED(INDEX))g->run_weight * c->unit_rows;
}

INLINE void decode_block(block_t *b, const RAW raw[UNROLL])
{
#if PACKED
    /* The units hold VECTOR whole rows of UNROLL elements: transpose them. */
    LANES_V(VALUE) rows[UNROLL];
    UNROLLED for (int u = 0; u < UNROLL; u++)
        rows[u].all = decode(raw[u]);
    UNROLLED for (int u = 0; u < UNROLL; u++) {
        LANES_V(VALUE) column;
        UNROLLED for (int l = 0; l < VECTOR; l++)
            column.lane[l] = rows[(l * UNROLL + u) / VECTOR].lane[(l * UNROLL + u) % VECTOR];
        b->x[u] = column.all;
    }
#else
    UNROLLED for (int u = 0; u < UNROLL; u++)
        b->x[u] = decode(raw[u]);
#endif
}

/* Reads at least one whole unit. In place of a missing unit it reads the first
 * again, which costs less than a branch between the loads. */
INLINE void read_block(block_t *b, input_t in, const cursor_t *c, int units, const geometry_t *g)
{
    RAW raw[UNROLL];
    if (PACKED && !can_read(c, UNROLL, g)) {
        _Pragma("unroll 1") for (int next = 0; next < UNROLL; next++) {
            UNROLLED for (int u = 0; u + 1 < UNROLL; u++)
                raw[u] = next ? raw[u + 1] : (RAW)0;
            raw[UNROLL - 1] = fetch_clamped(in, unit_at(c, next, g), g);
        }
    } else {
        UNROLLED for (int u = 0; u < UNROLL; u++)
            raw[u] = fetch(in, u < units ? unit_at(c, u, g) : unit_at(c, 0, g), g);
    }
    decode_block(b, raw);
    b->units = units;
    b->is_edge = false;
    label_block(b, c, c->row, g);
}

/* Reads the unit at `row`, which is negative for a head. A wide load may cover
 * elements beside the run, but never beyond the view. */
INLINE void read_edge(block_t *b, input_t in, const cursor_t *c, offset_t row, const geometry_t *g)
{
    const offset_t at = c->start + row * run_stride(g);
    const int rows = SMALLER((offset_t)g->run_length - row, (offset_t)ROWS);
    b->x[0] = decode(LOAD != LOAD_GATHER && can_fetch(at, at, g) ? fetch(in, at, g) : fetch_clamped(in, at, g));
    b->units = 1;
    b->is_edge = true;
    b->present = (1 << rows * COLUMNS) - (PEELS && row < 0 ? 1 << (int)-row : 1);
    label_block(b, c, row, g);
}
