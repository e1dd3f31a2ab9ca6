/* The best score in a block, for extreme.cl and arg.cl. A score is a value,
 * or its magnitude. Unless it is skipped, NaN beats everything. */
/* Needs: MAGNITUDE, RESULT, SKIP_NAN, SMALLEST, VALUE. */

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

DEFINE_ACROSS(PER_SLOT(across_best), RESULT, BETTER)

INLINE V(RESULT) PER_SLOT(scores)(value_v x)
{
#if !MAGNITUDE
    return x;
#elif IN_IS_REAL
    return fabs(x);
#else
    return abs(x);
#endif
}

/* WORST where no element takes part, or for MAGNITUDE 0. */
INLINE W(RESULT) PER_SLOT(peak)(const block_t *b)
{
#if HAS_NAN_MAX && !SKIP_NAN
    W(float) best = 0;
    FOR_VECTORS(v, b)
        best = nan_best_of(best, PER_SLOT(scores)(elements(b, v, MAGNITUDE ? 0 : WORST)), v == 0, SMALLEST);
    return best;
#elif IN_WORDS && !MAGNITUDE
    value_v best = WORST;
    FOR_VECTORS(v, b) {
        const value_v x = present(b, v) ? raised(b, v) : (value_v)WORST;
        best = v == 0 ? x : BETTER(x, best);
    }
    return PER_SLOT(across_best)(best) >> (32 - ELEMENT_BITS);
#else
    V(RESULT) best = WORST;
    value_v probe = EMPTY_PROBE;
    FOR_VECTORS(v, b) {
        const V(RESULT) x = PER_SLOT(scores)(elements(b, v, MAGNITUDE ? 0 : WORST));
        best = v == 0 ? x : BETTER(x, best);
        probe = NAN_PROBE(probe, x);
    }
    const W(RESULT) peak = PER_SLOT(across_best)(best);
#if IN_IS_REAL && !SKIP_NAN
    const value_w total = across_probe(probe);
    return total != total ? total : peak;
#else
    return peak;
#endif
#endif
}
