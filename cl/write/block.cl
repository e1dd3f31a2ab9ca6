/* Stores a result for each element of a block, in one target that has the input's shape.
 * `row` is where the block or the edge was read. */
/* Needs: COLUMNS, INPUTS, OUT_GIVEN, OUT_STORAGE, ROWS, TARGET, UNROLL, VECTOR. */

INLINE void CAT(store_block_, TARGET)(const V(OUT_GIVEN) x[UNROLL], const block_t *b, const cursor_t *c,
                                      offset_t row, const sink_t *sink, const geometry_t *g)
{
    const source_t *s = &g->source[INPUTS + TARGET];
    const offset_t down = s->run_stride, across = s->column_stride;
    __global OUT_STORAGE *run = (__global OUT_STORAGE *)sink->data[TARGET] +
                                (sink->targets->of[TARGET].offset + c->start.of[INPUTS + TARGET]);
    COMPONENTS_V(int) exists = {present(b, 0)};
    UNROLLED for (int j = 0; j < VECTOR; j++)
        exists.at[j] = exists.at[j] && j % COLUMNS < b->columns;
    FOR_VECTORS(v, b) {
        const offset_t at = (row + v * c->spacing) * down;
        const COMPONENTS_V(OUT_STORAGE) result = {CAT(encode_, TARGET)(CAT(map_, TARGET)(x[v], exists.all, g))};
#if VECTOR > 1 && ROWS * COLUMNS == VECTOR
        const bool dense = (ROWS == 1 || down == COLUMNS) && (COLUMNS == 1 || across == 1);
        if (dense && !b->is_edge && b->columns == COLUMNS) {
            STORE_LOOSE(V(OUT_STORAGE), VECTOR, result.all, run + at);
            continue;
        }
#endif
        UNROLLED for (int j = 0; j < ROWS * COLUMNS; j++)
            if (exists.at[j])
                run[at + j / COLUMNS * down + j % COLUMNS * across] = result.at[j];
    }
}
