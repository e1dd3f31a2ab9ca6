/* Reads dense vectors at any address. */
/* Needs: ON_CPU, SRC_KIND, SRC_STORAGE, VECTOR. */

INLINE RAW FROM(fetch)(input_t in, offset_t at, const source_t *s)
{
#if SRC_KIND == KIND_COMPLEX && !(ON_CPU && defined(__clang__))
    COMPONENTS_V(SRC_STORAGE) x;
    UNROLLED for (int j = 0; j < VECTOR; j++)
        x.at[j] = ELEMENTS(in)[at + j];
    return x.all;
#else
    return LOAD_LOOSE(RAW, VECTOR, ELEMENTS(in) + at);
#endif
}

INLINE bool FROM(can_fetch)(offset_t low, offset_t high, const source_t *s)
{
    return low >= (offset_t)FIRST_OF(s) && high + VECTOR - 1 <= (offset_t)s->last;
}
