/* Makes and stores the results of rows that it reads from global memory. */
/* Needs: FULL_BLOCKS_APART, LEAD, OUT_FROM, PEELS, ROWS, STORED_PARTS, UNROLL, VECTOR. */

typedef struct {
    packed_0 part[STORED_PARTS];
} results_t;

INLINE void pack_results(results_t *results, const terms_t *terms, const block_t *b, int v, const geometry_t *g)
{
    V(OUT_FROM) parts[2];
    make_results(parts, terms, b, v, g);
    UNROLLED for (int part = 0; part < STORED_PARTS; part++)
        results->part[part] = pack_0(parts[part]);
}

INLINE void put_block(const terms_t *terms, const block_t *b, const cursor_t *c, const sink_t *sink, const geometry_t *g)
{
    FOR_VECTORS(v, b) {
        results_t results;
        pack_results(&results, terms, b, v, g);
        store_vector_0(results.part, b, v, offset_in_0(c, c->row + v * c->spacing, sink, g), sink, g);
    }
}

/* One lane's share of the rows from `begin` to `end`, of the run that starts at `run`. Full blocks may
 * have their own code, with no branches. That pays on a CPU, and where a reader shifts its vectors. */
INLINE void put_rows(const terms_t *terms, input_t in, place_t run, offset_t begin, offset_t end, uint lane,
                     uint lanes_log2, const sink_t *sink, const geometry_t *g)
{
    cursor_t c = {run};
    c.spacing = ROWS << lanes_log2;
    c.row = begin - (PEELS ? (run.of[LEAD] + begin) & (VECTOR - 1) : 0) + lane * ROWS;
    _Pragma("nounroll") while (c.row < end && begin < end) {
        const number_t whole = c.row < begin ? 0 : ((number_t)(end - c.row) / ROWS + (1u << lanes_log2) - 1) >> lanes_log2;
        int vectors = SMALLER(whole, (number_t)UNROLL);
        block_t block;
        if (FULL_BLOCKS_APART && vectors == UNROLL && can_read(&c, UNROLL, g)) {
            read_block(&block, in, &c, UNROLL, g);
            put_block(terms, &block, &c, sink, g);
        } else if (VECTOR == 1 || (vectors > 0 && can_read(&c, vectors, g))) {
            read_block(&block, in, &c, vectors, g);
            put_block(terms, &block, &c, sink, g);
        } else {
            vectors = 1;
            read_edge(&block, in, &c, c.row, begin, end, g);
            put_block(terms, &block, &c, sink, g);
        }
        c.row += vectors * c.spacing;
    }
}
