/* The kernel where teams hold their slices, and load and store straight in global memory. A GPU
 * has one round. Only NVIDIA's compiler is told so, since POCL miscompiles the barriers in what is
 * then a branch. */
/* Needs: ITEMS, LANES_LOG2, NVIDIA, ON_CPU, READS_ALONE, REAL, SURE, UNROLL. */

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
        results_t results[UNROLL];
        hold(&block, in, &c, 0, busy, g);
        work_out(results, &block, in, &c, 0, worker, &totals, &sink, g);
        /* A tail is stored whole, before the vector that makes the rest of it right. */
        block.is_edge = false;
        UNROLLED for (int v = UNROLL - 1; v >= 0; v--)
            if (busy && (v < SURE || v < c.vectors))
                store_vector_0(results[v].part, &block, v, offset_in_0(&c, held_row(&c, v), &sink, g), &sink, g);
    }
}

__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void apply(PARAMETERS)
{
    const sink_t sink = SINK;
    apply_rounds(INPUTS_OF_KERNEL, team_room(room, 0), item_number(), sink, grid, geometry);
}
