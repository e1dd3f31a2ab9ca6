/* The work of core/records.cl on one entry of a top-k state.
 * Each output's entries are sorted. */
/* Needs: INDICES_TARGET, VALUES_TARGET, WRITES_RECORDS. */

#if WRITES_RECORDS

/* Finds by bisection how many of the entries before this rank come from `a`. */
INLINE void do_records(const __global ulong *a, const __global ulong *b, number_t worker, const sink_t *sink,
                       const held_t *held, const geometry_t *g)
{
    const long rank = worker / held->apart % held->per_slice, step = 2 * held->apart;
    const long in_a = min(held->length[0], held->per_slice), in_b = min(held->length[1], held->per_slice);
    __global ulong *record = (__global ulong *)sink->data[0] + find_output(0, sink, worker, g).offset;
    if (rank >= in_a + in_b) {
        record[0] = record[1] = 0;
        return;
    }
    a -= rank * step;
    b -= rank * step;
    long i = rank - min(rank, in_b);
    for (long limit = min(rank, in_a); i < limit;) {
        const long middle = i + (limit - i) / 2;
        if (beats(import_entry(b + (rank - 1 - middle) * step), import_entry(a + middle * step)))
            limit = middle;
        else
            i = middle + 1;
    }
    const entry_t x = i < in_a ? import_entry(a + i * step) : NO_ENTRY;
    const entry_t y = rank - i < in_b ? import_entry(b + (rank - i) * step) : NO_ENTRY;
    export_entry(beats(y, x) ? y : x, 0, record);
}

#else

INLINE void do_records(const __global ulong *a, const __global ulong *b, number_t worker, const sink_t *sink,
                       const held_t *held, const geometry_t *g)
{
    const entry_t e = import_entry(a);
#ifdef VALUES_TARGET
    CAT(store_, VALUES_TARGET)(entry_value(e), sink, worker, 0, g);
#endif
#ifdef INDICES_TARGET
    CAT(store_, INDICES_TARGET)(entry_index(e), sink, worker, 0, g);
#endif
}

#endif
