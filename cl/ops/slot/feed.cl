/* Gives one output's value for each column, as an apply's `then` reads it. It follows finish.cl. */
/* Needs: COLUMNS, FED_FROM, FED_MAPS, FED_PART, FED_PARTS, FEEDS_INDICES, GIVEN_PARTS,
 * PARAMETER_VALUES, SLOT. */

#if FED_PARTS == 2
typedef CAT(FED_PART, 2) PER_SLOT(fed);
#else
typedef FED_PART PER_SLOT(fed);
#endif

INLINE void PER_SLOT(feed)(PER_SLOT(fed) *values_of, state_t state, OTHER(state) other, long length,
                           const geometry_t *g)
{
#if FEEDS_INDICES
    const COMPONENTS_W(long) real = {SELECTS_NOTHING(length) ? (W(long))-1 : CONVERT(W(long), locate(state))};
#else
    const COMPONENTS_W(FED_FROM) real = {CONVERT(W(FED_FROM), PER_SLOT(real_part)(state, other, length))};
    const COMPONENTS_W(FED_FROM) imaginary = {CONVERT(W(FED_FROM), PER_SLOT(imaginary_part)(state, other, length))};
#endif
    UNROLLED for (int c = 0; c < CALLS(COLUMNS); c++) {
#if GIVEN_PARTS == 2
        const CAT(FED_FROM, 2) x = (CAT(FED_FROM, 2))(real.at[c], imaginary.at[c]);
#else
        const FED_FROM x = real.at[c];
#endif
#if FED_MAPS
        values_of[c] = CAT(foldcl_map_, SLOT)(0, x PARAMETER_VALUES(g));
#else
        values_of[c] = x;
#endif
    }
}
