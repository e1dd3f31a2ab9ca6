/* Reads vectors that are made of groups of GROUPED neighbouring elements, with one load for each
 * group. It serves a CPU where there are too few columns to fill a vector. */
/* Needs: COLUMNS, GROUPED, SRC_STORAGE. */

#undef GROUP_ELEMENTS
#if GROUPED == 2
#define GROUP_ELEMENTS 2
#elif GROUPED <= 4
#define GROUP_ELEMENTS 4
#else
#define GROUP_ELEMENTS 8
#endif

INLINE RAW FROM(fetch)(input_t in, offset_t at, const source_t *s)
{
    typedef CAT(SRC_STORAGE, GROUP_ELEMENTS) group_t;
    COMPONENTS_V(SRC_STORAGE) x = {0};
    const __global SRC_STORAGE *first = ELEMENTS(in) + at;
    HIDE_ADDRESS(first);
    UNROLLED for (int j = 0; j < COLUMNS; j += GROUPED) {
        const union { group_t all; SRC_STORAGE at[GROUP_ELEMENTS]; } group = {
            LOAD_LOOSE(group_t, GROUP_ELEMENTS, first + FROM(component_at)(j, s))};
        UNROLLED for (int i = 0; i < GROUPED; i++)
            x.at[j + i] = group.at[i];
    }
    return x.all;
}

INLINE bool FROM(can_fetch)(offset_t low, offset_t high, const source_t *s)
{
    return FROM(components_fit)(low, high + (GROUP_ELEMENTS - GROUPED), s);
}
