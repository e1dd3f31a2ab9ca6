/* Each work-item takes its elements into a table of its own, with a state for each bin. Tables are then
 * merged in a fixed order. With LOCAL_TABLES they lie in local memory until they are full. */
/* Needs: LOCAL_TABLES, UNROLL. */

typedef struct {
    __global fold_t *table; /* at the slice's first cell */
    __local uint *words;    /* those of a group's work-items take turns, so each has a bank to itself */
    edges_t edges;
    const bins_t *bins;
} taker_t;

#define TABLE_WORD(t, bin, w) (t)->words[((bin) * STATE_WORDS + (w)) * (uint)get_local_size(0)]

INLINE void get_state(fold_t *state, const taker_t *t, uint bin)
{
    if (LOCAL_TABLES) {
        EACH_WORD(((uint *)state)[w] = TABLE_WORD(t, bin, w));
    } else {
        load_state(state, t->table + bin * t->bins->bin_step);
    }
}

INLINE void put_state(const fold_t *state, const taker_t *t, uint bin)
{
    if (LOCAL_TABLES) {
        EACH_WORD(TABLE_WORD(t, bin, w) = ((const uint *)state)[w]);
    } else {
        t->table[bin * t->bins->bin_step] = *state;
    }
}

INLINE void take_into(const taker_t *t, uint bin, const block_t *b)
{
    if (bin == NO_BIN)
        return;
    fold_t state;
    get_state(&state, t, bin);
    fold_take(&state, b);
    put_state(&state, t, bin);
}

INLINE void taker_take(taker_t *t, const block_t *b)
{
    uint bin[UNROLL];
    if (find_bins(bin, b, t->edges, t->bins)) {
        take_into(t, bin[0], b);
        return;
    }
    FOR_ELEMENTS(v) {
        block_t one;
        single_out(&one, b, v);
        take_into(t, bin[v], &one);
    }
}
