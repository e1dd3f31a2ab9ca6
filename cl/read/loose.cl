/* Reads dense vectors at any address. */
/* Needs: ON_CPU, SRC_BYTES, VECTOR. */

INLINE RAW FROM(fetch)(input_t in, offset_t at, const source_t *s)
{
#if ON_CPU && defined(__clang__)
    /* POCL's vloadn reads in pieces of 8 bytes, which are not always put together again. */
    typedef RAW __attribute__((aligned(SRC_BYTES))) loose_t;
    return *(const __global loose_t *)(ELEMENTS(in) + at);
#else
    return V(vload)(0, ELEMENTS(in) + at);
#endif
}

INLINE bool FROM(can_fetch)(offset_t low, offset_t high, const source_t *s)
{
    return low >= (offset_t)s->first && high + VECTOR - 1 <= (offset_t)s->last;
}
