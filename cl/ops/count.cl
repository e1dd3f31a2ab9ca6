/* count, any and all. `all` counts zeros, and the others non-zeros. */
/* Needs: ALL, ANY, INDEX, RESULT, VALUE. */

#define RESULT INDEX

#define STATE FIELD(INDEX, count)
typedef struct { STATE } state_t;

INLINE state_t identity(void)
{
    const state_t zero = {0};
    return zero;
}

INLINE void take(state_t *s, const block_t *b)
{
    V(int) count = 0;
    FOR_VECTORS(v, b) {
        /* Bits are tested, since a device may flush denormals in comparisons. */
        const V(UNSIGNED(VALUE)) bits = BITCAST(V(UNSIGNED(VALUE)), elements(b, v, ALL)) << IN_IS_REAL;
        count += PICK_V(int, bits != 0, !ALL, ALL);
    }
    s->count += CONVERT(W(INDEX), across_sum_int(count));
}

INLINE state_t merge(state_t a, state_t b)
{
    a.count += b.count;
    return a;
}

INLINE index_w finish(state_t s, long length)
{
    return ALL || ANY ? PICK_W(INDEX, s.count != 0, ANY, ALL) : s.count;
}
