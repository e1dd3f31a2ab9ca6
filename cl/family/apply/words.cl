/* Lets a lane hold twice as many 2-byte elements. With HOLDS_WORDS, only their words stay in registers,
 * and each pass over the block widens those again. */
/* Needs: HOLDS_WORDS. */

/* The passes after the first. Those for moments add their own number, which is up to 3. */
#define RESULTS_PASS 1
#define PEAK_PASS 2
#define MOMENTS_PASS 3

/* A compiler would keep what an earlier pass has widened, if it could see that this is the same. So each
 * pass adds to the words another multiple of a 0 that it does not know: the number of the run's axis,
 * which is a held slice's only one. */
INLINE void widen_again(block_t *b, int v, uint pass, const geometry_t *g)
{
#if HOLDS_WORDS
    const uint zero = g->tile_axis;
    if (!IS_FRINGE(v))
        b->x[v] = decode_0(b->words[v] + pass * zero);
#endif
}
