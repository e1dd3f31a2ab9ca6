/* Reads an input that is broadcast over the whole vector: one element serves every component. */
/* Needs: SRC_KIND, SRC_STORAGE, VECTOR. */

INLINE RAW FROM(fetch)(input_t in, offset_t at, const source_t *s)
{
#if SRC_KIND == KIND_COMPLEX
    COMPONENTS_V(SRC_STORAGE) x;
    UNROLLED for (int j = 0; j < VECTOR; j++)
        x.at[j] = ELEMENTS(in)[at];
    return x.all;
#else
    return (RAW)(ELEMENTS(in)[at]);
#endif
}

INLINE bool FROM(can_fetch)(offset_t low, offset_t high, const source_t *s)
{
    return true;
}
