/* Reads dense vectors at any address. */
/* Needs: VECTOR. */

INLINE RAW FROM(fetch)(input_t in, offset_t at, const source_t *s)
{
    return LOAD_LOOSE(RAW, VECTOR, ELEMENTS(in) + at);
}

INLINE bool FROM(can_fetch)(offset_t low, offset_t high, const source_t *s)
{
    return low >= (offset_t)s->first && high + VECTOR - 1 <= (offset_t)s->last;
}
