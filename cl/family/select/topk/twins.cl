/* Top-k by networks, where twins share a row: two neighbouring work-items, which together read whole
 * sectors of memory. Each sorts its share. The group then stores all its results in their order. */
/* Needs: ITEMS, LIST, SURE. */

/* Local memory has a list for each work-item, with one row for each rank. */
#define SHARED(rank, item) shared[(rank) * TWINS_APART(ITEMS) + (item)]

/* A launch has one round and one split. */
__kernel void select_by_twins(TOPK_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    geometry_t copy = geometry, *g = &copy; /* see core/parameters.cl */
    const sink_t sink = SINK;
    const team_t team = join_fixed_team(get_local_id(0), &grid, g);
    const number_t row = team.first_worker < g->workers ? team.first_worker : 0;
    __local entry_t *shared = (__local entry_t *)room;
    entry_t best[LIST], twin[LIST];
    sort_share(best, INPUTS_OF_KERNEL, find_input(row, g, table), (range_t){0, SURE > 1 ? 1 : g->tiles}, team.lane, g);
    UNROLLED for (int i = 0; i < LIST; i++)
        SHARED(i, team.item) = best[i];
    MEET(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (int i = 0; i < LIST; i++)
        twin[i] = SHARED(i, team.item ^ 1);
    keep_best(best, twin);
    MEET(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (int i = 0; i < LIST; i++)
        SHARED(i, team.item) = best[i];
    MEET(CLK_LOCAL_MEM_FENCE);
    const uint rank = team.item % LIST;
    _Pragma("unroll 4") for (uint i = 0; i < LIST / 2; i++) {
        const uint number = (i * ITEMS + team.item) / LIST;
        const number_t stored = team.first_worker - team.number + number;
        if (rank < (uint)lists.k && stored < g->workers)
            store_entry(SHARED(rank, 2 * number), stored, rank, &sink, &lists, g);
    }
}
