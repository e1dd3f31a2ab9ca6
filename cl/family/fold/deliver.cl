/* Hands on a worker's state: as its results, or if the work is split to scratch, as [split][worker],
 * for splits.cl to finish. */
/* Needs: UNROLL, WHOLE_SLICES. */

INLINE void deliver(const fold_t *state, number_t worker, number_t split, __global fold_t *states,
                    const sink_t *sink, const grid_t *grid, const geometry_t *g)
{
    if (!WHOLE_SLICES && grid->splits > 1)
        states[(ulong)split * g->workers + worker] = *state;
    else
        fold_write(state, sink, worker, WHOLE_SLICES ? UNROLL : g->length, g);
}
