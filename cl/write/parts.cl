/* As map.cl, where the results or the target are complex. Either may have only a real part. */
/* Needs: COLUMNS, GIVEN_PARTS, OUT_FROM, OUT_GIVEN, OUT_MAP, PARAMETER_VALUES, TARGET. */

#undef IN_PARTS
#if GIVEN_PARTS == 2
#define IN_PARTS(real, imaginary) (CAT(OUT_FROM, 2))(real, imaginary)
#else
#define IN_PARTS(real, imaginary) real
#endif

INLINE void CAT(map_parts_, TARGET)(W(OUT_FROM) parts[2], W(OUT_GIVEN) x, W(OUT_GIVEN) y, W(int) exists, const geometry_t *g)
{
    COMPONENTS_W(OUT_FROM) real = {CONVERT(W(OUT_FROM), x)}, imaginary = {CONVERT(W(OUT_FROM), y)};
#ifdef OUT_MAP
    const COMPONENTS_W(int) wanted = {exists};
    UNROLLED for (int c = 0; c < CALLS(COLUMNS); c++) {
        if (!wanted.at[c])
            continue;
        const CAT(OUT_FROM, 2) mapped = OUT_MAP(0, IN_PARTS(real.at[c], imaginary.at[c]) PARAMETER_VALUES(g));
        real.at[c] = mapped.x;
        imaginary.at[c] = mapped.y;
    }
#endif
    parts[0] = real.all;
    parts[1] = imaginary.all;
}
