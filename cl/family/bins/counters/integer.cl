/* Adds up integers, their magnitudes or their squares. Two words wrap as 64 bits do, and four never do. The
 * near words can hold any run's sum. */
/* Needs: COUNTED_TERM, INDEX, IN_BYTES, VALUE. */

typedef struct {
    ulong lower, upper; /* the second counts in 2^32 */
} PER_COUNTER(term);

INLINE PER_COUNTER(term) PER_COUNTER(term_of)(VALUE x, INDEX index, bool counts)
{
    const ulong wide = COUNTED_TERM == TERM_MAGNITUDE ? (ulong)abs(x) : (ulong)x;
    const bool splits = IN_BYTES == 8 && THIS_COUNTER.words > 2;
    const PER_COUNTER(term) term = {COUNTED_TERM == TERM_SQUARE ? wide * wide : splits ? (uint)wide : wide,
                                    splits ? (ulong)(x >> (BITS(VALUE) / 2)) : 0};
    return term;
}

INLINE PER_COUNTER(term) PER_COUNTER(join)(PER_COUNTER(term) a, PER_COUNTER(term) b)
{
    a.lower += b.lower;
    a.upper += b.upper;
    return a;
}

INLINE int PER_COUNTER(settle)(PER_COUNTER(term) term, const board_t *board, spots_t at, uint pass)
{
    const long limbs[] = {term.lower, term.upper};
    const int carry = pass == 0 ? add_limbs(board, THIS_COUNTER, at, 0, limbs, 2, THIS_COUNTER.near_words) : 0;
    return THIS_COUNTER.near_words < THIS_COUNTER.words ? carry : 0;
}

#define CARRIES
INLINE void PER_COUNTER(pay)(PER_COUNTER(term) term, int carry, const board_t *board, spots_t at)
{
    add_far(board, THIS_COUNTER, at.far, THIS_COUNTER.near_words, carry);
}

INLINE void PER_COUNTER(hand_on)(const board_t *board, uint pass)
{
    if (pass == 0)
        hand_on_sums(board, THIS_COUNTER);
}
