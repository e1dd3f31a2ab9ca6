/* Writes one output's results. `other` is the state of its imaginary parts if those have a slot, and
 * otherwise `state` again. */
/* Needs: IMAGINARY_SLOT, INDICES_TARGET, MAY_BE_EMPTY, ON_COMPLEX, SELECTS, SLOT, VALUES_TARGET. */

#if ON_COMPLEX == COMPLEX_ROOT
DEFINE_MAGNITUDE(PER_SLOT(magnitude_w), W, RESULT)
#endif

#undef OTHER
#ifdef IMAGINARY_SLOT
#define OTHER(name) CAT(name##_, IMAGINARY_SLOT)
#else
#define OTHER(name) CAT(name##_, SLOT)
#endif

INLINE void PER_SLOT(write)(state_t state, OTHER(state) other, const sink_t *sink, number_t worker, long length,
                            const geometry_t *g)
{
    /* An empty slice has no element to select. Most families refuse one. */
    const bool nothing = MAY_BE_EMPTY && SELECTS && length == 0;
#ifdef VALUES_TARGET
    const W(RESULT) x = nothing ? (W(RESULT))NO_RESULT : finish(state, length);
#if ON_COMPLEX == COMPLEX_WHOLE
    CAT(store_parts_, VALUES_TARGET)(x, PER_SLOT(finish_imaginary)(state), sink, worker, 0, g);
#elif ON_COMPLEX == COMPLEX_PAIR
    CAT(store_parts_, VALUES_TARGET)(x, OTHER(finish)(other, length), sink, worker, 0, g);
#elif ON_COMPLEX == COMPLEX_SUM
    CAT(store_, VALUES_TARGET)(x + OTHER(finish)(other, length), sink, worker, 0, g);
#elif ON_COMPLEX == COMPLEX_ROOT
    CAT(store_, VALUES_TARGET)(PER_SLOT(magnitude_w)(x, OTHER(finish)(other, length)), sink, worker, 0, g);
#else
    CAT(store_, VALUES_TARGET)(x, sink, worker, 0, g);
#endif
#endif
#ifdef INDICES_TARGET
    CAT(store_, INDICES_TARGET)(nothing ? -1 : locate(state), sink, worker, 0, g);
#endif
}
