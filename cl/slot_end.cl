/* Writes one slot's results. */

INLINE void OWN(write)(state_t state, const sink_t *sink, number_t worker, const geometry_t *g)
{
#ifdef VALUES_TARGET
    CAT(store_, VALUES_TARGET)(finish(state, g->length), sink, worker, 0, g);
#endif
#ifdef INDICES_TARGET
    CAT(store_, INDICES_TARGET)(locate(state), sink, worker, 0, g);
#endif
}

#undef RESULT
