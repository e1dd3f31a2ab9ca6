/* Finds the best element, and with INDEXED its index. Together they make one long number, and the highest
 * wins. An atomic raises only one word, so each word takes a pass. In that, only the elements count whose
 * earlier words are the best. */
/* Needs: INDEX, INDEXED, IN_BYTES, IN_KIND, LAST_INDEX, MAGNITUDE, PASSES, SMALLEST, VALUE. */

#undef SCORE_BITS
#define SCORE_BITS UNSIGNED(VALUE)

/* Both are 0 for no element. The first is 0 too for the worst integer of 32 or 64 bits. */
typedef struct {
    SCORE_BITS rank;
    UNSIGNED(INDEX) place;
} PER_COUNTER(pending);

#undef SCORE_TOP
#undef SCORE_FLIP
#define SCORE_TOP ((SCORE_BITS)1 << (BITS(VALUE) - 1))
#define SCORE_FLIP ((SMALLEST ? ~(SCORE_BITS)0 : 0) ^ (IN_IS_REAL || IN_BYTES < 4 || (IN_KIND == KIND_SIGNED && !MAGNITUDE) ? SCORE_TOP : 0))

/* NaN beats everything, and both zeros have one rank. */
INLINE SCORE_BITS PER_COUNTER(rank_of)(VALUE x)
{
#if IN_IS_REAL
    const SCORE_BITS size = BITCAST(SCORE_BITS, x) & ~SCORE_TOP;
    const bool negative = !MAGNITUDE && BITCAST(SIGNED(VALUE), x) < 0;
    return IS_NAN(x) ? ~(SCORE_BITS)0 : (negative ? -size : size) ^ SCORE_FLIP;
#else
    return (MAGNITUDE ? abs(x) : (SCORE_BITS)x) ^ SCORE_FLIP;
#endif
}

/* The bits of a score. */
INLINE SCORE_BITS PER_COUNTER(score_of)(SCORE_BITS rank)
{
    const SCORE_BITS plain = rank ^ SCORE_FLIP;
    return !IN_IS_REAL ? plain : rank == ~(SCORE_BITS)0 ? ~SCORE_TOP : plain & SCORE_TOP ? -plain | SCORE_TOP : plain;
}

INLINE bool PER_COUNTER(fits)(const PER_COUNTER(pending) *p, VALUE x) { return true; }

INLINE void PER_COUNTER(gather)(PER_COUNTER(pending) *p, VALUE x, INDEX index)
{
    const SCORE_BITS rank = PER_COUNTER(rank_of)(x);
    const UNSIGNED(INDEX) place = !INDEXED ? 0 : LAST_INDEX ? index + 1 : NO_INDEX - index;
    p->place = rank > p->rank ? place : rank == p->rank ? max(place, p->place) : p->place;
    p->rank = max(rank, p->rank);
}

/* From the highest. */
INLINE uint PER_COUNTER(word_of)(const PER_COUNTER(pending) *p, int word)
{
    const int rank_words = BITS(VALUE) / 32;
    return word < rank_words ? (ulong)p->rank >> 32 * (rank_words - 1 - word)
                             : (ulong)p->place >> 32 * (THIS_COUNTER.words - 1 - word);
}

INLINE void PER_COUNTER(settle)(PER_COUNTER(pending) *p, const board_t *board, spots_t at, uint pass)
{
    uint offer = 0;
    bool is_best = true;
    UNROLLED for (int word = 0; word < THIS_COUNTER.words; word++) {
        if (word < pass && pass < THIS_COUNTER.words)
            is_best &= *far_word(board, THIS_COUNTER, word, at.far) == PER_COUNTER(word_of)(p, word);
        offer = word == pass && is_best ? PER_COUNTER(word_of)(p, word) : offer;
    }
    if (is_near(at) && (PASSES == 1 || offer))
        atomic_max(near_word(board, THIS_COUNTER, 0, at.near), offer);
    else if (offer)
        atomic_max(far_word(board, THIS_COUNTER, pass, at.far), offer);
    p->rank = p->place = 0;
}

INLINE void PER_COUNTER(hand_on)(const board_t *board, uint pass)
{
    FOR_SHARE(entry, board->entries) {
        uint best = 0;
        FOR_COPIES(board, THIS_COUNTER, 0, entry, best = max(best, x))
        if (best)
            atomic_max(far_word(board, THIS_COUNTER, pass, cell_in(board, entry)), best);
    }
}

INLINE PER_COUNTER(pending) PER_COUNTER(read_peak)(const board_t *board, uint cell)
{
    ulong rank = 0, place = 0;
    UNROLLED for (int word = 0; word < THIS_COUNTER.words; word++) {
        const uint x = *far_word(board, THIS_COUNTER, word, cell);
        rank = word < BITS(VALUE) / 32 ? rank << 32 | x : rank;
        place = word < BITS(VALUE) / 32 ? 0 : place << 32 | x;
    }
    const PER_COUNTER(pending) best = {rank, place};
    return best;
}
