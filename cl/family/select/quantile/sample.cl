/* Reads a sample of a slice for narrow.cl. */
/* Needs: ONE_RUN, UNROLL, VALUE, VECTOR. */

INLINE void read_sample(hand_t *hand, census_t *census, input_t in, const span_t *span, number_t step,
                        const team_t *team, table_t table, const geometry_t *g)
{
    const ulong run = g->run_length;
    hand->vectors = UNROLL;
    UNROLLED for (int v = 0; v < UNROLL; v++) {
        COMPONENTS_V(VALUE) x = {0};
        COMPONENTS_V(int) wanted;
        UNROLLED for (int j = 0; j < VECTOR; j++) {
            /* Any tile stands for its run, since all runs have as many. */
            const ulong drawn = scramble(((ulong)step * HAND + v * VECTOR + j) * team->lanes + team->lane);
            const tile_t tile = find_tile(ONE_RUN ? 0 : mul_hi(rotate(drawn, 32ul), g->tiles), g, table);
            const cursor_t c = find_block(span->input, tile, 0, g);
            VALUE element = 0;
            wanted.at[j] = read_element(&element, in, &c, mul_hi(drawn, run), g) ? (VECTOR > 1 ? -1 : 1) : 0;
            x.at[j] = element;
        }
        hand->ord[v] = ords_of(x.all, wanted.all, true, census);
    }
}
