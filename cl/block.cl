/* A block is one work-item's share of a tile: UNROLL units, which neighbouring
 * work-items interleave. Full blocks are read with no bounds checks. */

#define PEELS (LOAD == LOAD_ALIGNED && COLUMNS == 1 && VECTOR > 1)

typedef struct {
    value_v x[UNROLL];
    int present[UNROLL]; /* a bit for each lane that lies in the run */
    int units;           /* those with any such lane come first */
    bool full;           /* a constant wherever a block is used */
    bool in_order;
    INDEX index, unit_weight, lane_weight;
} block_t;

/* Where a block lies. */
typedef struct {
    long at, unit_stride; /* offsets in the input */
    long row;             /* along the run; negative in a peeled head */
    int unit_rows;
    INDEX index;
    bool full;
} cursor_t;

#define FOR_UNITS(u, block) \
    UNROLLED for (int u = 0; u < UNROLL; u++) if (u == 0 || u < (block)->units)

/* Which lanes of a unit hold elements of the run. */
INLINE V(int) present(const block_t *b, int u)
{
    return b->full || ROWS == 1 ? lane_bits() != 0 : (lane_bits() & b->present[u]) != 0;
}

/* The logical indices of a unit's lanes. Absent lanes may wrap. */
INLINE index_v indices(const block_t *b, int u)
{
    const UNSIGNED(INDEX) first = b->index + (UNSIGNED(INDEX))u * b->unit_weight;
    return BITCAST(V(INDEX), first + BITCAST(V(UNSIGNED(INDEX)), lane_rows()) * (UNSIGNED(INDEX))b->lane_weight);
}

INLINE long run_stride(const geometry_t *g)
{
    return ROWS > 1 && LOAD != LOAD_GATHER ? COLUMNS : g->run_stride;
}

INLINE cursor_t find_block(long input, tile_t tile, uint lane, const geometry_t *g)
{
    cursor_t c;
    const long start = input + tile.offset;
#if PACKED
    c.at = start;
    c.unit_stride = VECTOR;
    c.row = 0;
    c.unit_rows = 1;
    c.full = true;
#else
    c.unit_rows = ROWS << g->run_lanes_log2;
    const int tile_rows = c.unit_rows * UNROLL;
    const long tile_row = tile.number * tile_rows - (PEELS ? start & (VECTOR - 1) : 0);
    c.row = tile_row + lane * ROWS;
    c.at = start + c.row * run_stride(g);
    c.unit_stride = c.unit_rows * run_stride(g);
    c.full = !g->ragged && tile_row >= 0 && tile_row + tile_rows <= g->run_length;
#endif
    c.index = (INDEX)(tile.index + (ulong)c.row * g->run_weight);
    c.full = c.full && can_fetch(c.at, c.at + (UNROLL - 1) * c.unit_stride, g);
    return c;
}

INLINE void finish_block(block_t *b, const RAW raw[UNROLL], const cursor_t *c, const geometry_t *g)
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
    b->in_order = g->in_order;
    b->index = c->index;
    b->lane_weight = (INDEX)g->run_weight;
    b->unit_weight = (INDEX)((ulong)g->run_weight * c->unit_rows);
}

INLINE void read_full(block_t *b, input_t in, const cursor_t *c, const geometry_t *g)
{
    RAW raw[UNROLL];
    UNROLLED for (int u = 0; u < UNROLL; u++)
        raw[u] = fetch(in, c->at + u * c->unit_stride, g);
    b->full = true;
    b->units = UNROLL;
    finish_block(b, raw, c, g);
}

/* Reads a block at the end of a run or of the view. Its first unit must reach
 * into the run. Wide loads may cover elements beside the run, but never
 * beyond the view. */
INLINE void read_partial(block_t *b, input_t in, const cursor_t *c, const geometry_t *g)
{
    const int left = (int)SMALLER(g->run_length - c->row, (long)(UNROLL * c->unit_rows));
    b->full = false;
    b->units = PACKED ? UNROLL : (int)(((uint)(left - 1) / ROWS) >> g->run_lanes_log2) + 1;
    UNROLLED for (int u = 0; u < UNROLL; u++)
        b->present[u] = (1 << clamp(left - u * c->unit_rows, 0, ROWS) * COLUMNS) - 1;
    if (PEELS && c->row < 0)
        b->present[0] &= (int)(~0u << (int)-c->row);

    RAW raw[UNROLL];
    UNROLLED for (int u = 0; u < UNROLL; u++)
        raw[u] = 0;
    if (can_fetch(c->at, c->at + (b->units - 1) * c->unit_stride, g)) {
        FOR_UNITS(u, b)
            raw[u] = fetch(in, c->at + u * c->unit_stride, g);
    } else {
        /* Only a view's two ends come here, so the code is kept small. */
        _Pragma("unroll 1") for (int next = 0; next < b->units; next++) {
            const RAW unit = fetch_clamped(in, c->at + next * c->unit_stride, g);
            UNROLLED for (int u = 0; u < UNROLL; u++)
                raw[u] = u == next ? unit : raw[u];
        }
    }
    finish_block(b, raw, c, g);
}
