/* A sample of a slice's ordinals lies in its stock. narrow.cl reads it in place of the
 * input. */
/* Needs: INDEX, ONE_RUN, ORD, UNROLL, VALUE. */

/* A work-item for each ordinal of each sample. */
__kernel void draw_sample(SELECT_PARAMETERS)
{
    geometry_t g = geometry;
    const sink_t sink = SINK;
    const ulong job = grid.first_batch * get_local_size(0) + get_global_id(0);
    if (grid.rounds == 0 || job >> selection.sample_log2 >= g.workers)
        return;
    const span_t span = open_span(job >> selection.sample_log2, scratch, table, &selection, &g);
    const ulong number = job & ((1u << selection.sample_log2) - 1), drawn = scramble(number);
    /* Any tile stands for its run, since all runs have as many. */
    const tile_t tile = find_tile(ONE_RUN ? 0 : mul_hi(rotate(drawn, 32ul), g.tiles), &g, table);
    const cursor_t c = find_block(span.input, tile, 0, &g);
    VALUE x = 0;
    const bool chosen = read_element(&x, INPUTS_OF_KERNEL, &c, mul_hi(drawn, (ulong)g.run_length), &g);
    census_t census;
    start_census(&census);
    const COMPONENTS_V(ORD) ord = {ords_of((value_v)x, (V(int))chosen != 0, false, &census)};
    find_ledger(scratch, span.row, &sink, &selection, &g).stock[number] = ord.at[0];
}

/* An element whose ordinal is ABSENT is taken to be absent, which can only steer the work badly. */
INLINE void read_sample(hand_t *hand, census_t *census, const __global ORD *sample, number_t step, const team_t *team)
{
    hand->vectors = UNROLL;
    UNROLLED for (int v = 0; v < UNROLL; v++) {
        hand->ord[v] = ((const __global V(ORD) *)sample)[(step * UNROLL + v) * team->lanes + team->lane];
        census->taken += CONVERT(V(INDEX), (hand->ord[v] != ABSENT) & 1);
    }
}
