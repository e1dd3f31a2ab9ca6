/* Feeds a counter component j of a block's vector. It follows the counter's file. */
/* Needs: INDEX, SKIP_NAN, VALUE. */

INLINE bool PER_COUNTER(fits_element)(const PER_COUNTER(pending) *p, const block_t *b, int v, int j)
{
    const COMPONENTS_V(VALUE) x = {values(b, v)};
    return PER_COUNTER(fits)(p, x.at[j]);
}

INLINE void PER_COUNTER(gather_element)(PER_COUNTER(pending) *p, const block_t *b, int v, int j)
{
    const COMPONENTS_V(VALUE) x = {values(b, v)};
    const COMPONENTS_V(int) counts = {counted(b, v)};
    const INDEX index = (UNSIGNED(INDEX))b->index + v * (UNSIGNED(INDEX))b->vector_weight + j * (UNSIGNED(INDEX))b->row_weight;
    if (!SKIP_NAN || counts.at[j])
        PER_COUNTER(gather)(p, x.at[j], index);
}
