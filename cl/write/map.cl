/* Maps one target's results from OUT_GIVEN to OUT_FROM. It is compiled for each target, before
 * the file of its type's format, and then result.cl or block.cl. OUT(type) is the vector that
 * is stored at once. */
/* Needs: COLUMNS, FULL_SIZE, OUT_FROM, OUT_GIVEN, OUT_MAP, PARAMETER_VALUES, ROWS, TARGET. */

#undef OUT
#undef OUT_COUNT
#undef PICK_OUT
#undef COMPONENTS_OUT
#undef ENCODES_PAIRS
#if FULL_SIZE
#define OUT V
#define OUT_COUNT (ROWS * COLUMNS)
#define PICK_OUT PICK_V
#define COMPONENTS_OUT COMPONENTS_V
#else
#define OUT W
#define OUT_COUNT COLUMNS
#define PICK_OUT PICK_W
#define COMPONENTS_OUT COMPONENTS_W
#endif

/* The caller's map is kept from the components where `exists` is 0. */
INLINE OUT(OUT_FROM) CAT(map_, TARGET)(OUT(OUT_GIVEN) x, OUT(int) exists, const geometry_t *g)
{
#ifdef OUT_MAP
    COMPONENTS_OUT(OUT_FROM) mapped = {CONVERT(OUT(OUT_FROM), x)};
    const COMPONENTS_OUT(int) wanted = {exists};
    UNROLLED for (int c = 0; c < CALLS(OUT_COUNT); c++)
        if (wanted.at[c])
            mapped.at[c] = OUT_MAP(0, mapped.at[c] PARAMETER_VALUES(g));
    return mapped.all;
#else
    return x;
#endif
}
