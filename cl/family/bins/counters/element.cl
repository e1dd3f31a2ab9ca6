/* Gives a counter's term for component j of a block's vector. It follows the counter's file. */
/* Needs: INDEX, SKIP_NAN, VALUE. */

INLINE PER_COUNTER(term) PER_COUNTER(term_at)(const block_t *b, int v, int j)
{
    const COMPONENTS_V(VALUE) x = {values(b, v)};
    const COMPONENTS_V(int) counts = {counted(b, v)};
    const INDEX index = (UNSIGNED(INDEX))b->index + v * (UNSIGNED(INDEX))b->vector_weight + j * (UNSIGNED(INDEX))b->row_weight;
    return PER_COUNTER(term_of)(x.at[j], index, !SKIP_NAN || counts.at[j]);
}
