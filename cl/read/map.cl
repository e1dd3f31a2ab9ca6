/* Fills a block's vectors from those of the inputs: first the mask, and then each channel. */
/* Needs: APPLIES, EACH_ARRAY, EACH_CHANNEL, EACH_INPUT, MASKS. */

#define PUT_CHANNEL(n) put_channel_##n(EACH_INPUT(VARIABLE) b, v, g);
#define PUT_INPUT(i) b->input##i[v] = x##i;

INLINE void put_vector(EACH_INPUT(VECTOR_PARAMETER) block_t *b, int v, const geometry_t *g)
{
    put_mask(EACH_INPUT(VARIABLE) b, v, g);
    EACH_CHANNEL(PUT_CHANNEL)
#if APPLIES
    EACH_INPUT(PUT_INPUT)
#endif
}

#define CLEAR_ARRAY(type, name) b->name[v] = 0;

/* For a vector that the block does not have, where a map must not see what was read in its place. */
INLINE void clear_vector(block_t *b, int v)
{
    EACH_ARRAY(CLEAR_ARRAY)
#if MASKS
    b->chosen[v] = 0;
#endif
}

/* Vector v of the arrays that a block is read into. */
#define NTH_VECTOR(i) vectors##i[v],
