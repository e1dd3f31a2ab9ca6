/* Reads an input that is broadcast over the whole vector: one element serves every component. */
/* Needs: no defines. */

INLINE RAW FROM(fetch)(input_t in, offset_t at, const source_t *s)
{
    return (RAW)(ELEMENTS(in)[at]);
}

INLINE bool FROM(can_fetch)(offset_t low, offset_t high, const source_t *s)
{
    return true;
}
