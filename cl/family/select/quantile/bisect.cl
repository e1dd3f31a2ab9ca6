/* Quantiles on a CPU, of spans that fit its cache. */
/* Needs: INDEX, RESULT, WIDTH. */

INLINE W(RESULT) find_quantile(uint number, const __global flipped_v *copy, uint vectors, const census_t *census,
                               table_t table, const select_t *s, const geometry_t *g)
{
    const COMPONENTS_W(INDEX) taken = {LEAVES_OUT ? across_total(census->taken) : (index_w)span_length(g)};
    const COMPONENTS_W(int) spoilt = {has_nan(census)};
    position_t at[LEAVES_OUT ? WIDTH : 1];
    COMPONENTS_W(FLIPPED) rank, a, b;
    for (int c = 0; c < WIDTH; c++) {
        if (LEAVES_OUT || c == 0)
            at[c * LEAVES_OUT] = position_of(taken.at[c], number, table, s);
        rank.at[c] = at[c * LEAVES_OUT].rank;
    }
    bisect(&a.all, &b.all, rank.all, copy, vectors);
    COMPONENTS_W(RESULT) result;
    for (int c = 0; c < WIDTH; c++)
        result.at[c] = result_at(&at[c * LEAVES_OUT], a.at[c] ^ ORD_TOP, b.at[c] ^ ORD_TOP,
                                 taken.at[c] == 0 || spoilt.at[c]);
    return result.all;
}

OUTLINE void bisect_spans(const team_t team, __global flipped_v *copy, input_t in, offsets_t offsets, const sink_t sink,
                          uint rounds, const select_t s, geometry_t g)
{
    const number_t jobs = g.workers * jobs_in_row(&s, &g);
    for (uint round = 0; round < rounds && worker_of(&team, round) < jobs; round++) {
        const span_t span = open_span(worker_of(&team, round), offsets, sink.table, &s, &g);
        census_t census;
        const uint vectors = copy_span(copy, &census, in, &span, &team, sink.table, &g);
        for (uint number = 0; span.busy && number < s.depth; number++)
            store_quantile(find_quantile(number, copy, vectors, &census, sink.table, &s, &g), &span, number, &sink, &s, &g);
    }
}

/* A group is one work-item. */
__kernel void bisect_slices(SELECT_PARAMETERS)
{
    const sink_t sink = SINK;
    __global flipped_v *copy = (__global flipped_v *)scratch + (grid.first_batch + get_group_id(0)) * selection.capacity;
    bisect_spans(join_team(0, &grid), copy, INPUTS_OF_KERNEL, OFFSETS, sink, grid.rounds, selection, geometry);
}
