/* prod of integers, in 64 bits that wrap. */
/* Needs: IN_KIND, RESULT. */

#if IN_KIND == KIND_SIGNED
#define RESULT long
#else
#define RESULT ulong
#endif

#define STATE FIELD(ULONG, product)
typedef struct { STATE } state_t;

DEFINE_ACROSS(PER_SLOT(across_product), ulong, MULTIPLY)

INLINE state_t identity(void)
{
    const state_t one = {(W(ulong))1};
    return one;
}

INLINE void take(state_t *s, const block_t *b)
{
    V(ulong) product = 1;
    FOR_VECTORS(v, b)
        product *= CONVERT(V(ulong), elements(b, v, 1));
    s->product *= PER_SLOT(across_product)(product);
}

INLINE state_t merge(state_t a, state_t b)
{
    a.product *= b.product;
    return a;
}

INLINE W(RESULT) finish(state_t s, long length)
{
    return BITCAST(W(RESULT), s.product);
}
