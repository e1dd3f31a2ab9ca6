/* Each work-item takes its elements into a table of its own, with a state for each bin. Tables are then
 * merged in a fixed order. With LOCAL_TABLES they lie in local memory until they are full.
 *
 * A block whose elements have several bins is scattered. There is a file for each way to do that, with:
 *
 *   scatter_t                                   a type
 *   void start_scatter(scatter_t *, own)
 *   void scatter(scatter_t *, own, bin, block)  `bin` is an array for the block's UNROLL places
 *   void end_scatter(scatter_t *, own)          all elements are in the table after this */
/* Needs: LOCAL_TABLES. */

typedef struct {
    __global fold_t *states; /* at the slice's first cell */
    __local uint *words;     /* those of a group's work-items take turns, so each has a bank to itself */
    uint count, step;        /* of the bins, and from one's cell to the next */
} own_table_t;

#define TABLE_WORD(own, bin, w) (own).words[((bin) * STATE_WORDS + (w)) * (uint)get_local_size(0)]

INLINE __global fold_t *state_at(own_table_t own, uint bin)
{
    return own.states + bin * own.step;
}

INLINE void get_state(fold_t *state, own_table_t own, uint bin)
{
    if (LOCAL_TABLES) {
        EACH_WORD(((uint *)state)[w] = TABLE_WORD(own, bin, w));
    } else {
        load_state(state, state_at(own, bin));
    }
}

INLINE void put_state(const fold_t *state, own_table_t own, uint bin)
{
    if (LOCAL_TABLES) {
        EACH_WORD(TABLE_WORD(own, bin, w) = ((const uint *)state)[w]);
    } else {
        *state_at(own, bin) = *state;
    }
}

INLINE void take_into(own_table_t own, uint bin, const block_t *b)
{
    if (bin >= own.count)
        return;
    fold_t state;
    get_state(&state, own, bin);
    fold_take(&state, b);
    put_state(&state, own, bin);
}

INLINE void take_singly(own_table_t own, const uint *bin, const block_t *b)
{
    FOR_ELEMENTS(v) {
        block_t one;
        single_out(&one, b, v);
        take_into(own, bin[v], &one);
    }
}
