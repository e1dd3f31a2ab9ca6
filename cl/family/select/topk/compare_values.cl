/* Compares a block's elements once they are widened. See hits.cl. */
/* Needs: MASKS, ON_CPU, SMALLEST, UNROLL, VALUE, VECTOR. */

DEFINE_ACROSS(across_probe, VALUE, ADD)

INLINE value_v best_vector(const block_t *b)
{
    value_v best = b->x[0];
    UNROLLED for (int v = 1; v < UNROLL; v++)
        best = BETTER(b->x[v], best);
    return best;
}

INLINE KEY peak_of(const block_t *b)
{
#if HAS_NAN_MAX && !SMALLEST
    float best = 0;
    UNROLLED for (int v = 0; v < UNROLL; v++)
        best = nan_best_of(best, b->x[v], v == 0, false);
    return key_of(best);
#else
    value_v probe = EMPTY_PROBE;
    UNROLLED for (int v = 0; v < UNROLL; v++)
        probe = NAN_PROBE(probe, b->x[v]);
    const VALUE total = across_probe(probe);
    return key_of(!SMALLEST && IS_NAN(total) ? total : across_best(best_vector(b)));
#endif
}

IN_TEAM hits_t find_misses(const block_t *b, KEY floor)
{
    const VALUE limit = value_of(floor);
    hits_t misses = 0;
#if ON_CPU
    UNROLLED for (int v = 0; v < UNROLL; v++) {
        const value_v x = b->x[v];
        misses |= (hits_t)across_either(PICK_V(int, SMALLEST ? x > limit : x < limit, component_bits(), 0)) << (v * VECTOR);
    }
#else
    UNROLLED for (int i = 0; i < UNROLL * VECTOR; i++) {
        const COMPONENTS_V(VALUE) x = {b->x[i / VECTOR]};
        if (SMALLEST ? x.at[i % VECTOR] > limit : x.at[i % VECTOR] < limit)
            misses |= (hits_t)1 << i;
    }
#endif
    UNROLLED for (int v = 0; v < (MASKS ? UNROLL : 0); v++)
        misses |= (hits_t)across_either(PICK_V(int, chosen(b, v), 0, component_bits())) << (v * VECTOR);
    return misses & lowest_bits(b->vectors * VECTOR);
}
