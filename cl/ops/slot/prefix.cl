/* What a scan needs of a slot: a step that takes in one element, and the results of a prefix.
 *
 * An operator that TAKES_LIGHTLY has a quicker way to gather a few elements in a state of their own, which is
 * merged with the settled one for each result. Other operators leave that `recent` state alone. */
/* Needs: FIRST_VALUE, HAS_EMPTY_PREFIXES, IMAGINARY_SLOT, INDICES_TARGET, RESULT, SELECTS, SLOT,
 * VALUES_TARGET. */

INLINE void PER_SLOT(step)(state_t *settled, state_t *recent, const block_t *b)
{
#if defined(TAKES_LIGHTLY)
    take_lightly(recent, b);
#elif defined(TRIES_FIRST)
    if (RARELY(!try_take(settled, b)))
        take(settled, b);
#else
    take(settled, b);
#endif
}

#ifndef TAKES_LIGHTLY
INLINE state_t merge_lightly(state_t a, state_t b)
{
    return merge(a, b);
}
#endif

INLINE state_t PER_SLOT(so_far)(state_t settled, state_t recent, bool goes_on)
{
#ifdef TAKES_LIGHTLY
    /* With the error, a result does not change at a left-out element just because the state has been settled. */
    return goes_on || SKIPS ? merge(settled, recent) : merge_lightly(settled, recent);
#else
    return settled;
#endif
}

#if !defined(IMAGINARY_SLOT) || SLOT != IMAGINARY_SLOT

/* Before the first element, an operator that selects gives its identity, FIRST_VALUE. */
#define IS_UNSTARTED(length) (SELECTS && HAS_EMPTY_PREFIXES && (length) == 0)

#ifdef VALUES_TARGET
INLINE void PER_SLOT(prefix_values)(CAT(packed_, VALUES_TARGET) *packed, state_t state, OTHER(state) other, long length,
                                    int columns, const geometry_t *g)
{
    const W(RESULT) x = IS_UNSTARTED(length) ? (W(RESULT))(FIRST_VALUE) : PER_SLOT(real_part)(state, other, length);
    CAT(prepare_, VALUES_TARGET)(packed, x, PER_SLOT(imaginary_part)(state, other, length), columns, g);
}
#endif

#ifdef INDICES_TARGET
INLINE void PER_SLOT(prefix_indices)(CAT(packed_, INDICES_TARGET) *packed, state_t state, OTHER(state) other, long length,
                                     int columns, const geometry_t *g)
{
    CAT(prepare_, INDICES_TARGET)(packed, IS_UNSTARTED(length) ? -1 : locate(state), 0, columns, g);
}
#endif

#endif
