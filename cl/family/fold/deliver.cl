/* Hands on a worker's state: as its results, or else to scratch, as [split][worker], for splits.cl
 * or deferred.cl to finish. */
/* Needs: DEFERS, ROWS, STAGED, UNROLL, WALK, WHOLE_SLICES. */

/* A constant where it can be. */
#if WHOLE_SLICES && !(STAGED && WALK == WALK_WORDS)
#define SLICE_LENGTH(g) (UNROLL * ROWS)
#else
#define SLICE_LENGTH(g) (g)->length
#endif

INLINE void deliver(const fold_t *state, number_t worker, number_t split, __global fold_t *states,
                    const sink_t *sink, const grid_t *grid, const geometry_t *g)
{
    if (DEFERS || (!WHOLE_SLICES && grid->splits > 1))
        states[(ulong)split * g->workers + worker] = *state;
    else
        fold_write(state, sink, worker, SLICE_LENGTH(g), g);
}
