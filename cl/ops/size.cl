/* size: how many elements take part. */
/* Needs: INDEX, RESULT. */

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
    s->count += CONVERT(W(INDEX), count_of(b));
}

INLINE state_t merge(state_t a, state_t b)
{
    a.count += b.count;
    return a;
}

INLINE index_w finish(state_t s, long length)
{
    return s.count;
}
