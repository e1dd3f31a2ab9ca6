/* Finds the best element, and with INDEXED its index. Together they make one long number, and the highest
 * wins. An atomic raises only one word, so each word takes a pass. In that, only the elements count whose
 * earlier words are the best.
 *
 * Most 64-bit integers are small, such as positions. So with no index their first word is BRIEF: the
 * rank, clamped to 32 bits around that of 0. Only if that clamps a cell's best are more passes made. */
/* Needs: INDEX, INDEXED, INDEX_BITS, IN_BYTES, IN_KIND, LAST_INDEX, MAGNITUDE, SMALLEST, VALUE. */

#undef SCORE_BITS
#define SCORE_BITS UNSIGNED(VALUE)

/* Both are 0 for no element. The first is 0 too for the worst integer of 32 or 64 bits. */
typedef struct {
#if IN_BYTES == 8 || (INDEXED && INDEX_BITS == 64)
    ulong rank, place;
#else
    uint rank, place;
#endif
} PER_COUNTER(term);

#define BRIEF (IN_BYTES == 8 && !IN_IS_REAL && !INDEXED)
#define BRIEF_ZERO 0x80000000u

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

INLINE PER_COUNTER(term) PER_COUNTER(term_of)(VALUE x, INDEX index, bool counts)
{
    const UNSIGNED(INDEX) place = !INDEXED ? 0 : LAST_INDEX ? index + 1 : NO_INDEX - index;
    const PER_COUNTER(term) term = {counts ? PER_COUNTER(rank_of)(x) : 0, counts ? place : 0};
    return term;
}

INLINE PER_COUNTER(term) PER_COUNTER(join)(PER_COUNTER(term) a, PER_COUNTER(term) b)
{
    a.place = b.rank > a.rank ? b.place : b.rank == a.rank ? max(b.place, a.place) : a.place;
    a.rank = max(b.rank, a.rank);
    return a;
}

/* From the highest. A brief word is never 0. */
INLINE uint PER_COUNTER(word_of)(PER_COUNTER(term) t, int word)
{
    const int rank_words = BRIEF + BITS(VALUE) / 32;
    if (BRIEF && word == 0) {
        const ulong zero = SCORE_FLIP, apart = t.rank >= zero ? t.rank - zero : zero - t.rank;
        return t.rank >= zero ? BRIEF_ZERO + (uint)min(apart, (ulong)INT_MAX) : BRIEF_ZERO - (uint)min(apart, (ulong)INT_MAX);
    }
    return word < rank_words ? (ulong)t.rank >> 32 * (rank_words - 1 - word) : (ulong)t.place >> 32 * (THIS_COUNTER.words - 1 - word);
}

INLINE bool PER_COUNTER(is_clamped)(uint brief) { return brief == 1 || brief == UINT_MAX; }

INLINE void PER_COUNTER(raise_far)(const board_t *board, uint cell, uint pass, uint offer)
{
    if (!BRIEF || pass > 0 || !PER_COUNTER(is_clamped)(offer))
        atomic_max(far_word(board, THIS_COUNTER, pass, cell), offer);
    else if (atomic_max(far_word(board, THIS_COUNTER, pass, cell), offer) < offer)
        atomic_or(wants_more_passes(board), 1);
}

INLINE int PER_COUNTER(settle)(PER_COUNTER(term) t, const board_t *board, spots_t at, uint pass)
{
    uint offer = 0;
    bool is_best = true;
    UNROLLED for (int word = 0; word < THIS_COUNTER.words; word++) {
        if (word < pass && pass < THIS_COUNTER.words)
            is_best &= *far_word(board, THIS_COUNTER, word, at.far) == PER_COUNTER(word_of)(t, word);
        offer = word == pass && is_best ? PER_COUNTER(word_of)(t, word) : offer;
    }
    if (is_near(at) && (pass == 0 || offer))
        atomic_max(near_word(board, THIS_COUNTER, 0, at.near), offer);
    else if (offer)
        PER_COUNTER(raise_far)(board, at.far, pass, offer);
    return 0;
}

INLINE void PER_COUNTER(hand_on)(const board_t *board, uint pass)
{
    FOR_SHARE(entry, board->entries) {
        uint best = 0;
        FOR_COPIES(board, THIS_COUNTER, 0, entry, best = max(best, x))
        if (best)
            PER_COUNTER(raise_far)(board, cell_in(board, entry), pass, best);
    }
}

/* False if it has seen no element, or for a 32-bit integer perhaps only the worst. */
INLINE bool PER_COUNTER(read_peak)(PER_COUNTER(term) *best, const board_t *board, uint cell)
{
    ulong rank = 0, place = 0;
    UNROLLED for (int word = BRIEF; word < THIS_COUNTER.words; word++) {
        const uint x = *far_word(board, THIS_COUNTER, word, cell);
        rank = word < BRIEF + BITS(VALUE) / 32 ? rank << 32 | x : rank;
        place = word < BRIEF + BITS(VALUE) / 32 ? 0 : place << 32 | x;
    }
    const uint brief = BRIEF ? *far_word(board, THIS_COUNTER, 0, cell) : 0;
    best->rank = !BRIEF || PER_COUNTER(is_clamped)(brief) ? rank : SCORE_FLIP + (long)(int)(brief - BRIEF_ZERO);
    best->place = place;
    return BRIEF ? brief != 0 : rank || place;
}
