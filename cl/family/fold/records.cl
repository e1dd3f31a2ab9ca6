/* The work of core/records.cl on the states of one slice. */
/* Needs: WRITES_RECORDS. */

INLINE void do_records(const __global ulong *a, const __global ulong *b, number_t worker, const sink_t *sink,
                       const held_t *held, const geometry_t *g)
{
    fold_t state = fold_import(a, held->length[0]);
    if (WRITES_RECORDS) {
        const fold_t other = fold_import(b, held->length[1]);
        if (held->length[0] == 0)
            state = other;
        else if (held->length[1] > 0)
            fold_merge(&state, &other);
    }
    fold_write(&state, sink, worker, held->length[0], g);
}
