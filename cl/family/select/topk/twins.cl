/* Top-k by networks, where twins share a row: two neighbouring work-items, which together read whole
 * sectors of memory. Each sorts its share, and writes every other rank. */
/* Needs: LIST. */

/* A launch has one round and one split. Local memory has a list for each work-item. */
__kernel void select_by_twins(TOPK_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    geometry_t copy = geometry; /* see core/parameters.cl */
    copy.run_lanes_log2 = 1;
    const geometry_t *g = &copy;
    const sink_t sink = SINK;
    const team_t team = join_team(get_local_id(0), &grid);
    const bool busy = team.first_worker < g->workers;
    const number_t row = busy ? team.first_worker : 0;
    __local entry_t *shared = (__local entry_t *)room;
    entry_t best[LIST], twin[LIST];
    sort_share(best, INPUTS_OF_KERNEL, find_input(row, g, table), (range_t){0, busy ? g->tiles : 0}, team.lane, g);
    UNROLLED for (int i = 0; i < LIST; i++)
        shared[i * 2 * team.teams + team.item] = best[i];
    MEET(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (int i = 0; i < LIST; i++)
        twin[i] = shared[i * 2 * team.teams + (team.item ^ 1)];
    keep_best(best, twin);
    /* With a choice in place of a mask, a compiler would index the list, and so keep it in memory. */
    const entry_t odd = team.lane ? ~NO_ENTRY : NO_ENTRY;
    UNROLLED for (int i = 0; i < LIST / 2; i++)
        best[i] = (best[2 * i + 1] & odd) | (best[2 * i] & ~odd);
    _Pragma("unroll 1") for (uint rank = team.lane; rank < (busy ? (uint)lists.k : 0); rank += 2) {
        store_entry(best[0], row, rank, &sink, &lists, g);
        UNROLLED for (int i = 0; i + 1 < LIST / 2; i++)
            best[i] = best[i + 1];
    }
}
