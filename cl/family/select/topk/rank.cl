/* The ranks of a top-k that works on ordinals. */
/* Needs: INDEX, INDICES_TARGET, ORD, VALUE, VALUES_TARGET. */

/* narrow.cl looks for the last that is wanted. */
INLINE count_t first_rank(count_t count, uint number, table_t table, const select_t *s)
{
    return min((long)count, s->depth) - 1;
}

INLINE void store_rank(ORD ord, INDEX index, bool exists, uint rank, const span_t *span, const sink_t *sink,
                       const select_t *s, const geometry_t *g)
{
#ifdef VALUES_TARGET
    const VALUE value = exists ? value_of_ord(ord) : IN_IS_REAL ? (VALUE)NAN : (VALUE)0;
    CAT(store_, VALUES_TARGET)(value, sink, span->row, result_shift(VALUES_TARGET, span, rank, s), g);
#endif
#ifdef INDICES_TARGET
    CAT(store_, INDICES_TARGET)(exists ? index : -1, sink, span->row, result_shift(INDICES_TARGET, span, rank, s), g);
#endif
}
