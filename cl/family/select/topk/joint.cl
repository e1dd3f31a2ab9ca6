/* Top-k by networks, where a few lanes share a row so that they read whole sectors together. Each
 * sorts its share, and they merge their lists in local memory. A launch has one round and one split. */
/* Needs: LIST. */

/* A place in all the group's lists is one line of local memory. */
INLINE void publish_list(const entry_t *list, __local entry_t *mine, uint items)
{
    UNROLLED for (int i = 0; i < LIST; i++)
        mine[i * items] = list[i];
}

__kernel void select_jointly(TOPK_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    const geometry_t copy = geometry, *g = &copy; /* see core/parameters.cl */
    const sink_t sink = SINK;
    const team_t team = join_team(get_local_id(0), &grid);
    const bool busy = team.first_worker < g->workers;
    const number_t row = busy ? team.first_worker : 0;
    const uint items = team.teams * team.lanes;
    __local entry_t *mine = (__local entry_t *)room + team.item;
    entry_t best[LIST];
    sort_share(best, INPUTS_OF_KERNEL, find_input(row, g, table), (range_t){0, busy ? g->tiles : 0}, team.lane, g);
    _Pragma("unroll 1") for (uint apart = team.lanes / 2; apart > 0; apart /= 2) {
        if (team.lane >= apart && team.lane < 2 * apart)
            publish_list(best, mine, items);
        MEET(CLK_LOCAL_MEM_FENCE);
        if (team.lane < apart) {
            entry_t other[LIST];
            UNROLLED for (int i = 0; i < LIST; i++)
                other[i] = mine[i * items + apart];
            keep_best(best, other);
        }
    }
    if (team.lane == 0)
        publish_list(best, mine, items);
    MEET(CLK_LOCAL_MEM_FENCE);
    _Pragma("unroll 1") for (uint rank = team.lane; rank < (busy ? (uint)lists.k : 0); rank += team.lanes)
        store_entry(mine[(int)(rank * items - team.lane)], row, rank, &sink, &lists, g);
}
