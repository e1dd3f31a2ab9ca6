/* Adds up integers, their magnitudes or their squares. Two words wrap as 64 bits do, and four never do. */
/* Needs: COUNTED_TERM, INDEX, IN_BYTES, VALUE. */

typedef struct {
    ulong lower, upper; /* the second counts in 2^32 */
} PER_COUNTER(pending);

INLINE bool PER_COUNTER(fits)(const PER_COUNTER(pending) *p, VALUE x) { return true; }

INLINE void PER_COUNTER(gather)(PER_COUNTER(pending) *p, VALUE x, INDEX index)
{
    const ulong wide = COUNTED_TERM == TERM_MAGNITUDE ? (ulong)abs(x) : (ulong)x;
    const bool splits = IN_BYTES == 8 && THIS_COUNTER.words > 2;
    p->lower += COUNTED_TERM == TERM_SQUARE ? wide * wide : splits ? (uint)wide : wide;
    p->upper += splits ? (ulong)(x >> (BITS(VALUE) / 2)) : 0;
}

INLINE void PER_COUNTER(settle)(PER_COUNTER(pending) *p, const board_t *board, spots_t at, uint pass)
{
    long rest = p->lower;
    const int digit = take_digit(&rest);
    if (pass == 0)
        add_digits(board, THIS_COUNTER, at, 1, 0, digit, rest + p->upper);
    p->lower = p->upper = 0;
}

INLINE void PER_COUNTER(hand_on)(const board_t *board, uint pass)
{
    hand_on_sums(board, THIS_COUNTER);
}
