/* Adds up reals, their magnitudes or their squares exactly, as one long integer. That counts in 2^-16 of the
 * least denormal, or in the square of that, so all the numbers from 2^-14 to 2^18 start in the same word. A
 * second counter, of one word, has the marks of ops/wide.cl. */
/* Needs: COUNTED_TERM, COUNTER, INDEX, IN_BYTES, LAYOUT_OF_MARKS_, UNOPTIMISED, VALUE. */

#undef MARKS
#undef TERM_LIMBS
#define MARKS ((counter_t){CAT(LAYOUT_OF_MARKS_, COUNTER)})
#define CARRIES
#define HAS_ODD_TERMS
#define SPARE_BITS 16
#define IS_SQUARE (COUNTED_TERM == TERM_SQUARE)
#define TERM_LIMBS (IN_BYTES == 8 ? 2 + 2 * IS_SQUARE : 1 + IS_SQUARE)

/* Of an element's lowest bit, or its square's. */
#define POSITION(exponent) (((exponent) + (SPARE_BITS - 1)) << IS_SQUARE)

typedef struct {
    long limb[TERM_LIMBS]; /* each has room for the terms of a block */
    VALUE_BITS first;      /* element */
    UNSIGNED(VALUE) word;  /* of the first limb; as wide as that, to leave no padding */
} PER_COUNTER(term);

INLINE PER_COUNTER(term) PER_COUNTER(any_term)(VALUE_BITS bits)
{
    const VALUE_BITS magnitude = bits & HIGHEST(SIGNED(VALUE));
    const uint exponent = max((uint)(magnitude >> VALUE_FRACTION), 1u);
    const SIGNED(VALUE) size = magnitude - ((VALUE_BITS)(exponent - 1) << VALUE_FRACTION);
    /* Zero goes with ordinary numbers. */
    const uint position = POSITION(magnitude ? exponent : VALUE_SPECIAL / 2), shift = position % 32;
    const long term = IS_SQUARE ? (ulong)size * (ulong)size : COUNTED_TERM == TERM_VALUE && (SIGNED(VALUE))bits < 0 ? -size : size;
    PER_COUNTER(term) t;
    t.first = bits;
    t.word = position / 32;
#if TERM_LIMBS == 1
    t.limb[0] = (ulong)term << shift;
#elif TERM_LIMBS == 2
    t.limb[0] = (uint)term << shift;
    t.limb[1] = term >> (32 - shift);
#else
    const ulong low = term, high = mul_hi((ulong)size, (ulong)size);
    t.limb[0] = (uint)low << shift;
    t.limb[1] = (uint)(low >> (32 - shift));
    t.limb[2] = (uint)(high << shift | low >> 32 >> (32 - shift));
    t.limb[3] = high >> (32 - shift);
#endif
    return t;
}

/* Others are never joined. They include NaN, infinities and denormals. */
INLINE bool PER_COUNTER(is_ordinary)(PER_COUNTER(term) t)
{
    const int first = max(THIS_COUNTER.first_near, 1), end = THIS_COUNTER.first_near + THIS_COUNTER.near_words;
    return (uint)t.word - first < end - TERM_LIMBS - first;
}

/* Only the word is right unless it is ordinary. An f32 becomes its limb by a change of exponent. */
INLINE PER_COUNTER(term) PER_COUNTER(term_of)(VALUE x, INDEX index, bool counts)
{
    const VALUE_BITS bits = counts ? BITCAST(VALUE_BITS, x) : 0;
#if TERM_LIMBS == 1
    const uint magnitude = bits & INT_MAX, word = (magnitude + (POSITION(0) << 23)) >> 28;
    const uint scaled = (COUNTED_TERM == TERM_VALUE ? bits : magnitude) + (POSITION(150) << 23) - (word << 28);
    const PER_COUNTER(term) t = {{as_float(magnitude ? scaled : 0)}, bits, magnitude ? word : POSITION(127) / 32};
    return t;
#else
    return PER_COUNTER(any_term)(bits);
#endif
}

INLINE bool PER_COUNTER(fits)(PER_COUNTER(term) a, PER_COUNTER(term) b)
{
    return (a.word == b.word) & PER_COUNTER(is_ordinary)(a);
}

INLINE PER_COUNTER(term) PER_COUNTER(join)(PER_COUNTER(term) a, PER_COUNTER(term) b)
{
    UNROLLED for (int i = 0; i < TERM_LIMBS; i++)
        a.limb[i] += b.limb[i];
    return a;
}

INLINE void PER_COUNTER(settle_oddly)(PER_COUNTER(term) odd, const board_t *board, spots_t at)
{
    const VALUE_BITS bits = odd.first, magnitude = bits & HIGHEST(SIGNED(VALUE)), infinity = (VALUE_BITS)VALUE_SPECIAL << VALUE_FRACTION;
    const bool negative = COUNTED_TERM == TERM_VALUE && magnitude != bits;
    const uint mark = magnitude > infinity ? MARK_NAN : negative ? MARK_MINUS_INFINITY : MARK_PLUS_INFINITY;
    if (magnitude >= infinity && MARKS.near_words && is_near(at)) {
        atomic_or(near_word(board, MARKS, 0, at.near), mark);
    } else if (magnitude >= infinity) {
        /* Marks are only ever set, so one that is seen needs no atomic. Oclgrind would call that a race. */
        volatile __global uint *marks = far_word(board, MARKS, 0, at.far);
        if (UNOPTIMISED || !(*marks & mark))
            atomic_or(marks, mark);
    } else {
        PER_COUNTER(term) t = PER_COUNTER(any_term)(bits);
        _Pragma("unroll 1") for (int limb = 0; limb < TERM_LIMBS; limb++) {
            const int digit = take_digit(&t.limb[0]);
            add_anywhere(board, THIS_COUNTER, at, is_near(at), t.word + limb, digit, t.limb[0]);
            UNROLLED for (int i = 1; i < TERM_LIMBS; i++)
                t.limb[i - 1] = t.limb[i];
        }
    }
}

INLINE int PER_COUNTER(settle)(PER_COUNTER(term) t, const board_t *board, spots_t at, uint pass)
{
    return pass == 0 ? add_limbs(board, THIS_COUNTER, at, t.word, t.limb, TERM_LIMBS, TERM_LIMBS + 1) : 0;
}

INLINE void PER_COUNTER(pay)(PER_COUNTER(term) t, int carry, const board_t *board, spots_t at)
{
    add_anywhere(board, THIS_COUNTER, at, is_near(at), t.word + TERM_LIMBS + 1, carry, 0);
}

INLINE void PER_COUNTER(hand_on)(const board_t *board, uint pass)
{
    if (pass > 0)
        return;
    hand_on_sums(board, THIS_COUNTER);
    FOR_SHARE(entry, MARKS.near_words ? board->entries : 0) {
        uint marks = 0;
        FOR_COPIES(board, MARKS, 0, entry, marks |= x)
        if (marks)
            atomic_or(far_word(board, MARKS, 0, cell_in(board, entry)), marks);
    }
}

INLINE uint PER_COUNTER(read_marks)(const board_t *board, uint cell)
{
    return *far_word(board, MARKS, 0, cell);
}

/* Not for squares. The counter has one word more than the sum has limbs. */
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
    sum.marks = PER_COUNTER(read_marks)(board, cell);
    return sum;
}
