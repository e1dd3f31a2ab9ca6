/* The kernel where teams hold their slices, and load and store straight in global memory. A GPU
 * has one round. Only NVIDIA's compiler is told so, since POCL miscompiles the barriers in what is
 * then a branch. */
/* Needs: BATCH, FRINGE, ITEMS, LANES_LOG2, NVIDIA, ON_CPU, READS_ALONE, REAL, UNROLL, VECTOR. */

/* The vectors whose results are made together. On a GPU, the weights for more would take too many registers. */
#define BATCH (ON_CPU ? UNROLL : 16 / VECTOR)

/* A tail is stored whole, before the vector that makes the rest of it right. */
INLINE void put_batch(int first, const terms_t *terms, block_t *b, input_t in, const cursor_t *c, bool busy,
                      const sink_t *sink, const geometry_t *g)
{
    results_t results[BATCH];
    UNROLLED for (int k = 0; k < BATCH; k++)
        if (first + k < UNROLL)
            work_out(&results[k], first + k, terms, b, in, c, 0, g);
    b->is_edge = FRINGE;
    UNROLLED for (int k = BATCH - 1; k >= 0; k--) {
        const int v = first + k;
        if (busy && IS_FRINGE(v))
            store_fringe(&results[k], c, sink, g);
        else if (busy && v < UNROLL && HAS_VECTOR(b, v))
            store_vector_0(results[k].part, b, v, offset_in_0(c, held_row(c, v), sink, g), sink, g);
    }
}

AROUND_TEAM void apply_rounds(input_t in, __local uint *room, uint item, const sink_t sink, grid_t grid, geometry_t geometry)
{
    const geometry_t *g = &geometry;
    fix_constants(&geometry, &grid);
    const team_t team = join_team(item, &grid);
    totals_t totals = {&team, &grid, ITEMS, (__local REAL *)room};
    _Pragma("nounroll") for (uint round = 0; round < grid.rounds && (ON_CPU || !NVIDIA || round == 0); round++) {
        const number_t worker = worker_of(&team, round);
        if (READS_ALONE && worker >= (number_t)g->workers)
            return;
        const bool busy = (!ON_CPU && ITEMS == 1 << LANES_LOG2) || worker < (number_t)g->workers;
        const cursor_t c = find_held(find_input(busy ? worker : g->workers - 1, g, sink.table), team.lane, g);
        block_t block;
        terms_t terms;
        hold(&block, in, &c, 0, busy, g);
        find_terms(&terms, &block, worker, &totals, &sink, g);
        UNROLLED for (int batch = (UNROLL - 1) / BATCH; batch >= 0; batch--)
            put_batch(batch * BATCH, &terms, &block, in, &c, busy, &sink, g);
    }
}

__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void apply(PARAMETERS)
{
    const sink_t sink = SINK;
    apply_rounds(INPUTS_OF_KERNEL, team_room(room, 0), item_number(), sink, grid, geometry);
}
