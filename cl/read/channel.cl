/* Makes the same vector of every input into one of a channel's values, through its map if it has
 * one. The map never sees an element that the mask leaves out. It is compiled for each channel. */
/* Needs: CHANNEL, CHANNEL_CONVERTS, CHANNEL_INPUT, CHANNEL_MAPS, COLUMNS, EACH_INPUT,
 * IMAGINARIES, PAIR, PARAMETER_VALUES, ROWS, VALUE, VALUES. */

#undef PAIR
#ifdef IMAGINARIES
#define PAIR CAT(VALUE, 2)
#else
#define PAIR VALUE
#endif

INLINE PAIR CAT(element_of_, CHANNEL)(EACH_INPUT(ELEMENT_PARAMETER) const geometry_t *g)
{
#if CHANNEL_MAPS
    return CAT(foldcl_read_, CHANNEL)(0 EACH_INPUT(ARGUMENT) PARAMETER_VALUES(g));
#else
    return CAT(x, CHANNEL_INPUT);
#endif
}

INLINE void CAT(put_channel_, CHANNEL)(EACH_INPUT(VECTOR_PARAMETER) block_t *b, int v, const geometry_t *g)
{
#if CHANNEL_MAPS
    EACH_INPUT(OPEN_VECTOR)
    const COMPONENTS_V(int) wanted = {chosen(b, v)};
    COMPONENTS_V(VALUE) real = {0}, imaginary = {0};
    UNROLLED for (int j = 0; j < CALLS(ROWS * COLUMNS); j++) {
        if (wanted.at[j] && j % COLUMNS < b->columns) {
            const PAIR x = CAT(element_of_, CHANNEL)(EACH_INPUT(COMPONENT) g);
#ifdef IMAGINARIES
            real.at[j] = x.x;
            imaginary.at[j] = x.y;
#else
            real.at[j] = x;
#endif
        }
    }
    b->VALUES[v] = real.all;
#ifdef IMAGINARIES
    b->IMAGINARIES[v] = imaginary.all;
#endif
#elif defined(IMAGINARIES)
    b->VALUES[v] = x0.even;
    b->IMAGINARIES[v] = x0.odd;
#elif CHANNEL_CONVERTS
    b->VALUES[v] = CONVERT(V(VALUE), x0);
#else
    b->VALUES[v] = CAT(x, CHANNEL_INPUT);
#endif
}
