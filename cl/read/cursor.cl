/* Finds a work-item's share of a tile, which is a block, before anything is read. */
/* Needs: INDEX, IN_BYTES, LEAD, PEELS, READS_ALONE, ROWS, VECTOR, WHOLE_SLICES. */

/* Where a block lies. Rows count along the run. */
typedef struct {
    place_t start; /* of the run */
    INDEX index;   /* of the run */
    offset_t row;
    int spacing; /* from one vector to the next */
    int head;      /* rows that are peeled off the run */
    int vectors;   /* whole ones, or steps if those give several */
    int tail;      /* rows in one more */
} cursor_t;

/* Absent rows may wrap. */
INLINE INDEX index_at(const cursor_t *c, offset_t row, const geometry_t *g)
{
    return c->index + (UNSIGNED(INDEX))row * (UNSIGNED(INDEX))g->run_weight;
}

INLINE cursor_t find_block(place_t input, tile_t tile, uint lane, const geometry_t *g)
{
    const uint lanes_log2 = READS_ALONE ? 0 : g->run_lanes_log2;
    cursor_t c;
    c.start = input;
    FOR_PLACES(i)
        c.start.of[i] += tile.offset.of[i];
    c.index = tile.index;
    c.spacing = ROWS << lanes_log2;
    c.head = PEELS ? -c.start.of[LEAD] & (VECTOR - 1) : 0;
    c.row = c.head + tile.number * (c.spacing * STEPS) + lane * ROWS;
    const offset_t left = LARGER((offset_t)g->run_length - c.row, (offset_t)0);
    const uint rows = SMALLER(left, (offset_t)(c.spacing * STEPS));
    c.vectors = WHOLE_SLICES ? STEPS : (rows / ROWS + (1u << lanes_log2) - 1) >> lanes_log2;
    c.tail = ROWS > 1 ? max((int)rows - c.vectors * c.spacing, 0) : 0;
    return c;
}

/* A CPU's prefetchers follow several distant stretches of memory, called streams. Given so many
 * full blocks from the cursor on, this spreads the vectors of each evenly over some of them, and
 * says how many. Each such block starts ROWS after the last. They are an odd number, so that the
 * streams fall in different sets of the cache. */
INLINE int spread_out(cursor_t *c, offset_t blocks, const geometry_t *g)
{
    const int most = 1 << 16, least_bytes = 4096;
    const long row_bytes = g->source[LEAD].run_stride * IN_BYTES;
    const int count = blocks * ROWS * row_bytes < least_bytes ? 1 : (SMALLER(blocks, (offset_t)most) - 1) | 1;
    c->spacing = count * ROWS;
    return count;
}
