/* A lane's peaks are the keys of the best elements in PEAKS parts of its block. If k peaks of a team
 * reach a key, so do k elements. Such a key is a floor. */
/* Needs: PEAKS, UNROLL, VALUE, VECTOR. */

/* Neighbouring elements go to different peaks, so that sorted data gives as good a floor as any. */
INLINE void find_peaks(KEY *peak, const block_t *b)
{
    UNROLLED for (int p = 0; p < PEAKS; p++)
        peak[p] = LOWEST(KEY);
    if (b->vectors == 0)
        return;
    VALUE best[PEAKS];
    UNROLLED for (int i = 0; i < (PEAKS <= VECTOR ? 1 : UNROLL) * VECTOR; i++) {
        const COMPONENTS_V(VALUE) x = {PEAKS <= VECTOR ? best_vector(b) : b->x[i / VECTOR]};
        /* A missing vector repeats the first, whose elements must not count twice. */
        const bool exists = i < VECTOR || i / VECTOR < b->vectors;
        const VALUE next = x.at[i % VECTOR];
        best[i % PEAKS] = i < PEAKS ? next : exists ? BETTER(next, best[i % PEAKS]) : best[i % PEAKS];
    }
    UNROLLED for (int p = 0; p < PEAKS; p++)
        peak[p] = p < UNROLL * VECTOR && p / VECTOR < b->vectors ? key_of(best[p]) : LOWEST(KEY);
}
