/* Top-k of short slices. On a GPU some neighbouring work-item always has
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
            const entry_t e = make_entry(key_of(x.at[j]), b->index + v * b->vector_weight + j * b->row_weight);
            const COMPONENTS_V(int) wanted = {chosen(b, v % UNROLL)};
            list[i] = (i < VECTOR || v < b->vectors) && (!MASKS || wanted.at[j]) ? e : NO_ENTRY;
        }
        sort_batch(list);
        keep_best(best, list);
    }
}

/* Gives the best of a lane's blocks in some tiles. */
IN_TEAM void sort_share(entry_t *best, input_t in, place_t input, range_t range, uint lane, const geometry_t *g)
{
    UNROLLED for (int i = 0; i < LIST; i++)
        best[i] = NO_ENTRY;
    _Pragma("unroll 1") for (number_t number = range.begin; number < range.end; number++) {
        keyed_t keys;
        read_keys(&keys, in, input, number, lane, true, g);
        take_vectors(best, &keys.block);
        for (hits_t hits = keys.unread; hits; hits &= hits - 1) {
            entry_t e = first_hit(hits, in, &keys.cursor, g);
            UNROLLED for (int i = 0; i < LIST; i++)
                order(&best[i], &e);
        }
    }
}
