/* Top-k of short slices by one work-item each. On a GPU some neighbour always has
 * a new entry, so a threshold would skip nothing. Instead every LIST elements go
 * through a sorting network, which has no branches. */
/* Needs: LIST, MASKS, UNROLL, VALUE, VECTOR. */

/* Keeps the best half of two sorted lists, which is bitonic, and sorts that. */
INLINE void keep_best(entry_t *best, const entry_t *list)
{
    UNROLLED for (int i = 0; i < LIST; i++)
        best[i] = higher(best[i], list[LIST - 1 - i]);
    sort_bitonic(best);
}

INLINE void take_vectors(entry_t *best, const block_t *b)
{
    UNROLLED for (int first = 0; first < UNROLL * VECTOR; first += LIST) {
        if (first >= b->vectors * VECTOR)
            continue;
        entry_t list[LIST];
        UNROLLED for (int i = 0; i < LIST; i++) {
            const int v = (first + i) / VECTOR, j = (first + i) % VECTOR;
            const COMPONENTS_V(VALUE) x = {b->x[v % UNROLL]};
            const entry_t e = make_entry(key_of(x.at[j]), b->index + (first + i) * b->row_weight);
            const COMPONENTS_V(int) wanted = {chosen(b, v % UNROLL)};
            list[i] = (i < VECTOR || v < b->vectors) && (!MASKS || wanted.at[j]) ? e : NO_ENTRY;
        }
        sort_batch(list);
        keep_best(best, list);
    }
}

INLINE void select_by_network(input_t in, number_t row, number_t split, __global entry_t *list, const sink_t *sink,
                              const grid_t *grid, const lists_t *lists, const geometry_t *g)
{
    const place_t input = find_input(row, g, sink->table);
    const range_t range = tiles_of(split, grid, g);
    entry_t best[LIST];
    UNROLLED for (int i = 0; i < LIST; i++)
        best[i] = NO_ENTRY;
    _Pragma("unroll 1") for (number_t number = range.begin; number < range.end; number++) {
        keyed_t keys;
        read_keys(&keys, in, input, number, 0, true, g);
        take_vectors(best, &keys.block);
        for (hits_t hits = keys.unread; hits; hits &= hits - 1) {
            entry_t e = first_hit(hits, in, &keys.cursor, g);
            UNROLLED for (int i = 0; i < LIST; i++)
                order(&best[i], &e);
        }
    }
    _Pragma("unroll 1") for (uint rank = 0; rank < lists->to_width; rank++) {
        emit(best[0], row, rank, list, sink, lists, g);
        UNROLLED for (int i = 0; i + 1 < LIST; i++)
            best[i] = best[i + 1];
    }
}
