/* Applies a counter to the elements of a block. It follows the counter's file. */
/* Needs: SKIP_NAN, VALUE, VECTOR. */

INLINE PER_COUNTER(term) PER_COUNTER(term_at)(const block_t *b, int v, int j)
{
    const COMPONENTS_V(VALUE) x = {values(b, v)};
    const COMPONENTS_V(int) counts = {counted(b, v)};
    return PER_COUNTER(term_of)(x.at[j], index_in(b, v, j), !SKIP_NAN || counts.at[j]);
}

#ifndef CARRIES
INLINE void PER_COUNTER(pay)(PER_COUNTER(term) t, int carry, const board_t *board, spots_t at) {}
#endif

#ifndef HAS_ODD_TERMS
INLINE bool PER_COUNTER(is_ordinary)(PER_COUNTER(term) t) { return true; }
INLINE bool PER_COUNTER(fits)(PER_COUNTER(term) a, PER_COUNTER(term) b) { return true; }
INLINE void PER_COUNTER(settle_oddly)(PER_COUNTER(term) t, const board_t *board, spots_t at) {}
#endif

/* Settles the element with that number in the block if it `is_left`, or else pays any carry of its run. */
INLINE void PER_COUNTER(make_good)(const block_t *b, uint number, bool is_left, int carry, const board_t *board, spots_t at,
                                   uint pass)
{
    VALUE x = 0;
    int counts = 0;
    FOR_VECTORS(v, b) {
        const COMPONENTS_V(VALUE) all = {values(b, v)};
        const COMPONENTS_V(int) all_count = {counted(b, v)};
        UNROLLED for (int j = 0; j < VECTOR; j++) {
            x = number == v * VECTOR + j ? all.at[j] : x;
            counts = number == v * VECTOR + j ? all_count.at[j] : counts;
        }
    }
    const PER_COUNTER(term) t = PER_COUNTER(term_of)(x, index_in(b, number / VECTOR, number % VECTOR), !SKIP_NAN || counts);
    if (is_left && PER_COUNTER(is_ordinary)(t))
        carry = PER_COUNTER(settle)(t, board, at, pass);
    else if (is_left && pass == 0)
        PER_COUNTER(settle_oddly)(t, board, at);
    if (carry)
        PER_COUNTER(pay)(t, carry, board, at);
}

#undef CARRIES
#undef HAS_ODD_TERMS
