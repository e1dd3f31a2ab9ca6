/* Adds up reals or their magnitudes exactly, as one long integer. It counts in 2^-16 of the least denormal,
 * which puts all the numbers from 2^-14 to 2^18 in the same two words. A second counter, of one word, has
 * the marks of ops/wide.cl. */
/* Needs: COUNTED_TERM, COUNTER, INDEX, IN_BYTES, LAYOUT_OF_MARKS_, VALUE. */

#undef MARKS
#define MARKS ((counter_t){CAT(LAYOUT_OF_MARKS_, COUNTER)})
#define SPARE_BITS 16

typedef struct {
    long lower, upper; /* the second counts in 2^32, and only f64 needs it */
    int word;
    uint marks;
} PER_COUNTER(pending);

INLINE uint PER_COUNTER(exponent)(VALUE x)
{
    return (uint)(BITCAST(VALUE_BITS, x) >> VALUE_FRACTION) & VALUE_SPECIAL;
}

INLINE uint PER_COUNTER(position)(VALUE x)
{
    return max(PER_COUNTER(exponent)(x), 1u) + (SPARE_BITS - 1);
}

/* Zero goes with any. */
INLINE int PER_COUNTER(word_for)(const PER_COUNTER(pending) *p, VALUE x)
{
    return (VALUE_BITS)(BITCAST(VALUE_BITS, x) << 1) ? PER_COUNTER(position)(x) / 32 : p->word;
}

INLINE bool PER_COUNTER(fits)(const PER_COUNTER(pending) *p, VALUE x)
{
    return PER_COUNTER(word_for)(p, x) == p->word;
}

/* NaN and infinities add their bits like any number. Their marks overrule the sum. */
INLINE void PER_COUNTER(gather)(PER_COUNTER(pending) *p, VALUE x, INDEX index)
{
    const VALUE_BITS bits = BITCAST(VALUE_BITS, x), one = (VALUE_BITS)1 << VALUE_FRACTION, fraction = bits & (one - 1);
    const bool negative = COUNTED_TERM != TERM_MAGNITUDE && (SIGNED(VALUE))bits < 0;
    const SIGNED(VALUE) size = PER_COUNTER(exponent)(x) ? fraction | one : fraction;
    const long term = negative ? -size : size;
    const uint shift = PER_COUNTER(position)(x) % 32;
    p->word = PER_COUNTER(word_for)(p, x);
    p->lower += IN_BYTES == 8 ? (long)((uint)term << shift) : (long)((ulong)term << shift);
    p->upper += IN_BYTES == 8 ? term >> (32 - shift) : 0;
    if (RARELY(PER_COUNTER(exponent)(x) == VALUE_SPECIAL))
        p->marks |= fraction ? MARK_NAN : negative ? MARK_MINUS_INFINITY : MARK_PLUS_INFINITY;
}

INLINE void PER_COUNTER(settle)(PER_COUNTER(pending) *p, const board_t *board, spots_t at, uint pass)
{
    long rest = p->lower;
    const int digit = take_digit(&rest);
    if (pass == 0)
        add_digits(board, THIS_COUNTER, at, IN_BYTES == 8 ? 3 : 2, p->word, digit, rest + p->upper);
    if (RARELY(p->marks) && is_near(at))
        atomic_or(near_word(board, MARKS, 0, at.near), p->marks);
    else if (RARELY(p->marks))
        atomic_or(far_word(board, MARKS, 0, at.far), p->marks);
    p->lower = p->upper = p->marks = 0;
}

INLINE void PER_COUNTER(hand_on)(const board_t *board, uint pass)
{
    hand_on_sums(board, THIS_COUNTER);
    FOR_SHARE(entry, board->entries) {
        uint marks = 0;
        FOR_COPIES(board, MARKS, 0, entry, marks |= x)
        if (marks)
            atomic_or(far_word(board, MARKS, 0, cell_in(board, entry)), marks);
    }
}

/* The counter has one word more than the sum has limbs. */
INLINE wide_t PER_COUNTER(read_wide)(const board_t *board, uint cell)
{
    wide_t sum;
    long below = (int)*far_word(board, THIS_COUNTER, 0, cell) >> SPARE_BITS;
    FOR_MANY_LIMBS (int i = 0; i < LIMBS; i++) {
        const int word = *far_word(board, THIS_COUNTER, i + 1, cell);
        const long here = i + 1 < LIMBS ? word & ((1 << SPARE_BITS) - 1) : word;
        sum.limb[i] = below + here * (1l << (32 - SPARE_BITS));
        below = word >> SPARE_BITS;
    }
    sum.marks = *far_word(board, MARKS, 0, cell);
    return sum;
}
