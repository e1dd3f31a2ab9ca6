/* Reads any layout, with a scalar load for each component. */
/* Needs: SRC_STORAGE, VECTOR. */

INLINE RAW FROM(fetch)(input_t in, offset_t at, const source_t *s)
{
#if VECTOR == 1
    return ELEMENTS(in)[at];
#else
    COMPONENTS_V(SRC_STORAGE) x;
    UNROLLED for (int j = 0; j < VECTOR; j++)
        x.at[j] = ELEMENTS(in)[at + FROM(component_at)(j, s)];
    return x.all;
#endif
}

INLINE bool FROM(can_fetch)(offset_t low, offset_t high, const source_t *s)
{
    return VECTOR == 1 || FROM(components_fit)(low, high, s);
}
