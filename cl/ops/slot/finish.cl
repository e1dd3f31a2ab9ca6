/* Finishes one output's value. `other` is the state of its imaginary parts if those have a slot, and
 * otherwise `state` again. */
/* Needs: GIVES_VALUES, IMAGINARY_SLOT, MAY_BE_EMPTY, ON_COMPLEX, RESULT, SELECTS, SLOT. */

#if ON_COMPLEX == COMPLEX_ROOT
DEFINE_MAGNITUDE(PER_SLOT(magnitude_w), W, RESULT)
#endif

#undef OTHER
#ifdef IMAGINARY_SLOT
#define OTHER(name) CAT(name##_, IMAGINARY_SLOT)
#else
#define OTHER(name) CAT(name##_, SLOT)
#endif

/* An empty slice has no element to select. Most families refuse one. */
#define SELECTS_NOTHING(length) (MAY_BE_EMPTY && SELECTS && (length) == 0)

#if GIVES_VALUES

INLINE W(RESULT) PER_SLOT(real_part)(state_t state, OTHER(state) other, long length)
{
    const W(RESULT) x = SELECTS_NOTHING(length) ? (W(RESULT))NO_RESULT : finish(state, length);
#if ON_COMPLEX == COMPLEX_SUM
    return x + OTHER(finish)(other, length);
#elif ON_COMPLEX == COMPLEX_ROOT
    return PER_SLOT(magnitude_w)(x, OTHER(finish)(other, length));
#else
    return x;
#endif
}

INLINE W(RESULT) PER_SLOT(imaginary_part)(state_t state, OTHER(state) other, long length)
{
#if ON_COMPLEX == COMPLEX_WHOLE
    return PER_SLOT(finish_imaginary)(state);
#elif ON_COMPLEX == COMPLEX_PAIR
    return OTHER(finish)(other, length);
#else
    return 0;
#endif
}

#endif
