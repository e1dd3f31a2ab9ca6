/* Writes one output's results for a slice. It follows finish.cl. */
/* Needs: INDICES_TARGET, ON_COMPLEX, RESULT, VALUES_TARGET. */

INLINE void PER_SLOT(write)(state_t state, OTHER(state) other, const sink_t *sink, number_t worker, long length,
                            const geometry_t *g)
{
#ifdef VALUES_TARGET
    const W(RESULT) x = PER_SLOT(real_part)(state, other, length);
#if ON_COMPLEX == COMPLEX_WHOLE || ON_COMPLEX == COMPLEX_PAIR
    CAT(store_parts_, VALUES_TARGET)(x, PER_SLOT(imaginary_part)(state, other, length), sink, worker, 0, g);
#else
    CAT(store_, VALUES_TARGET)(x, sink, worker, 0, g);
#endif
#endif
#ifdef INDICES_TARGET
    CAT(store_, INDICES_TARGET)(SELECTS_NOTHING(length) ? -1 : locate(state), sink, worker, 0, g);
#endif
}
