/* Gives the positions along one axis. They are an input with no memory, in which each element is its
 * own offset. */
/* Needs: SRC_STORAGE, VECTOR. */

INLINE RAW FROM(fetch)(input_t in, offset_t at, const source_t *s)
{
    COMPONENTS_V(SRC_STORAGE) x;
    UNROLLED for (int j = 0; j < VECTOR; j++)
        x.at[j] = (SRC_STORAGE)BASE_OF(s) + at + FROM(component_at)(j, s);
    return x.all;
}

INLINE bool FROM(can_fetch)(offset_t low, offset_t high, const source_t *s)
{
    return true;
}
