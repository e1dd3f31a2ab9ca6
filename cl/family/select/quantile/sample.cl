/* A sample of a slice's ordinals lies in its stock. narrow.cl reads it in place of the
 * input. */
/* Needs: INDEX, ORD, UNROLL. */

/* A work-item for each ordinal of each sample. */
__kernel void draw_sample(SELECT_PARAMETERS)
{
    geometry_t g = geometry;
    const sink_t sink = SINK;
    const ulong job = grid.first_batch * get_local_size(0) + get_global_id(0);
    if (grid.rounds == 0 || job >> selection.sample_log2 >= g.workers)
        return;
    const span_t span = open_span(job >> selection.sample_log2, scratch, table, &selection, &g);
    const uint number = job & ((1u << selection.sample_log2) - 1);
    const ledger_t ledger = find_ledger(scratch, span.row, &sink, &selection, &g);
    ledger.stock[number] = draw_ord(number, INPUTS_OF_KERNEL, &span, table, &g);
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
