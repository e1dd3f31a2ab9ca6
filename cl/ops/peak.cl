/* The best score in a block, for extreme.cl and arg.cl. A score is a value,
 * or its magnitude. Unless it is skipped, NaN beats everything. */

#undef WORST
#undef BEATS
#undef BETTER

#if MAGNITUDE && !IN_IS_REAL
#define RESULT UNSIGNED(VALUE)
#else
#define RESULT VALUE
#endif

#if SMALLEST
#define WORST HIGHEST(RESULT)
#define BEATS(a, b) ((a) < (b))
#else
#define WORST LOWEST(RESULT)
#define BEATS(a, b) ((a) > (b))
#endif

#if !IN_IS_REAL
#define BETTER(a, b) (BEATS(a, b) ? (a) : (b))
#elif SMALLEST
#define BETTER REAL_MIN
#else
#define BETTER REAL_MAX
#endif

DEFINE_ACROSS(OWN(across_best), RESULT, BETTER)

INLINE V(RESULT) OWN(scores)(value_v x)
{
#if !MAGNITUDE
    return x;
#elif IN_IS_REAL
    return fabs(x);
#else
    return abs(x);
#endif
}

/* WORST where no element takes part. */
INLINE W(RESULT) OWN(peak)(const block_t *b)
{
#if HAS_NAN_MAX && !SKIP_NAN
    W(float) best = 0;
    FOR_UNITS(u, b)
        best = nan_best_of(best, OWN(scores)(elements(b, u, MAGNITUDE ? 0 : WORST)), u == 0, SMALLEST);
    return best;
#else
    V(RESULT) best = WORST;
    value_v probe = 0;
    FOR_UNITS(u, b) {
        const V(RESULT) x = OWN(scores)(elements(b, u, MAGNITUDE ? 0 : WORST));
        best = u == 0 ? x : BETTER(x, best);
        probe = NAN_PROBE(probe, x);
    }
    const W(RESULT) peak = OWN(across_best)(best);
#if IN_IS_REAL && !SKIP_NAN
    const value_w total = across_probe(probe);
    return total != total ? total : peak;
#else
    return peak;
#endif
#endif
}
