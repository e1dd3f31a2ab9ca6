/* For a small k, a shortlist compares all pairs: first of its peaks, and then of its entries. See
 * list.cl. */
/* Needs: FETCHED, LANES, MASKS. */

INLINE void prepare_work(const shortlist_t *list, const team_t *team) {}

INLINE KEY find_floor(shortlist_t *list, const KEY *peaks, const team_t *team)
{
    return floor_by_pivots(peaks, list->k, (__local KEY *)list->work, list->notes->floor, team);
}

/* An entry's rank is the number that beat it. The best go to the work area, so that neighbouring lanes
 * store neighbouring results. */
INLINE void store_ranks(shortlist_t *list, uint size, KEY floor, const row_t *row, const team_t *team, const sink_t *sink,
                        const lists_t *lists, const geometry_t *g)
{
    __local entry_t *ranked = (__local entry_t *)list->work;
    entry_t mine[FETCHED];
    _Pragma("unroll 1") for (uint first = 0; first < size; first += FETCHED * LANES) {
        fetch_entries(mine, list, first, size, row->in, &row->cursor, team, g);
        UNROLLED for (uint i = 0; i < FETCHED; i++)
            list->entry[first + i * LANES + team->lane] = mine[i];
    }
    _Pragma("unroll 1") for (uint rank = team->lane; rank < (MASKS ? list->k : 0); rank += LANES)
        ranked[rank] = NO_ENTRY;
    MEET(CLK_LOCAL_MEM_FENCE);
    _Pragma("unroll 1") for (uint first = team->lane; first < size; first += FETCHED * LANES) {
        uint rank[FETCHED];
        UNROLLED for (uint i = 0; i < FETCHED; i++) {
            mine[i] = list->entry[first + i * LANES];
            rank[i] = 0;
        }
        _Pragma("unroll 1") for (uint four = 0; four < size; four += 4)
            UNROLLED for (uint j = 0; j < 4 * FETCHED; j++)
                rank[j % FETCHED] += beats(list->entry[four + j / FETCHED], mine[j % FETCHED]);
        UNROLLED for (uint i = 0; i < FETCHED; i++)
            if (rank[i] < list->k && !is_missing(mine[i]))
                ranked[rank[i]] = mine[i];
    }
    MEET(CLK_LOCAL_MEM_FENCE);
    _Pragma("unroll 1") for (uint rank = team->lane; rank < (row->exists ? list->k : 0); rank += LANES)
        store_entry(ranked[rank], row->number, rank, sink, lists, g);
}
