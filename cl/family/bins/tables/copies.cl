/* Scatters blocks among a few bins on a CPU. An element would often wait for the one before it to leave the same
 * state, so neighbours take turns at several copies of each. Those lie in the local memory of a group of one. */
/* Needs: COPIES. */

typedef __local fold_t *scatter_t;

INLINE void start_scatter(scatter_t *s, own_table_t own)
{
    *s = (__local fold_t *)own.words;
    _Pragma("unroll 1") for (uint i = 0; i < own.count * COPIES; i++)
        (*s)[i] = fold_identity();
}

INLINE void scatter(scatter_t *s, own_table_t own, const uint *bin, const block_t *b)
{
    FOR_ELEMENTS(v) {
        if (bin[v] >= own.count)
            continue;
        block_t one;
        single_out(&one, b, v);
        __local fold_t *copy = *s + (size_t)bin[v] * COPIES + v % COPIES;
        fold_t state = *copy;
        fold_take(&state, &one);
        *copy = state;
    }
}

INLINE void end_scatter(scatter_t *s, own_table_t own)
{
    _Pragma("unroll 1") for (uint i = 0; i < own.count * COPIES; i++) {
        const fold_t copy = (*s)[i];
        fold_t state;
        get_state(&state, own, i / COPIES);
        fold_merge(&state, &copy);
        put_state(&state, own, i / COPIES);
    }
}
