/* Makes the state of one slot's operator from its counters: its MAIN_COUNTER, and any that has the SIZE
 * or the SQUARES. */
/* Needs: COUNTS, INDEX, INDEX_BITS, IN_BYTES, MAIN_COUNTER, REAL, REAL_BITS, SIZE_COUNTER,
 * SQUARES_COUNTER, VALUE. */

#undef MAIN
#define MAIN(name) CAT(name##_, MAIN_COUNTER)

#if defined(FROM_sum) || defined(FROM_scaled_sum)

/* The sum times a power of two, rounded once. */
INLINE REAL PER_SLOT(round_sum)(wide_t sum, REAL scale)
{
    const int marks = sum.marks;
    if (marks)
        return marks > MARK_MINUS_INFINITY ? NAN : marks == MARK_PLUS_INFINITY ? INFINITY : -INFINITY;
    lead_t lead = lead_of(sum);
    lead.exponent += EXPONENT(W, REAL, scale);
    const UNSIGNED(REAL) size = lead.high ? round_lead(lead, FRACTION(REAL) + 1, 1 - BIAS(REAL), BIAS(REAL), REAL_BITS == 64) : 0;
    return BITCAST(REAL, size | (UNSIGNED(REAL))lead.negative << (REAL_BITS - 1));
}

#endif

INLINE state_t PER_SLOT(from_counters)(const board_t *board, uint cell)
{
    state_t s = identity();
#ifdef SIZE_COUNTER
    const long size = read_sum(board, COUNTER_OF(SIZE_COUNTER), cell);
#endif
#if defined(FROM_size) || defined(FROM_count)
    s.count = read_sum(board, COUNTER_OF(MAIN_COUNTER), cell);
#elif defined(FROM_int_sum)
    s.sum = read_sum(board, COUNTER_OF(MAIN_COUNTER), cell);
#elif defined(FROM_int_variance)
    s.sum = read_sum(board, COUNTER_OF(MAIN_COUNTER), cell);
    s.squares = read_sum(board, COUNTER_OF(SQUARES_COUNTER), cell);
    s.count = size;
#elif defined(FROM_int_mean)
    const counter_t c = COUNTER_OF(MAIN_COUNTER);
    s.low = read_sum(board, c, cell);
#if IN_BYTES == 8 || INDEX_BITS == 64
    /* The lower two words together may be negative. */
    const int first = *far_word(board, c, 0, cell), second = *far_word(board, c, 1, cell);
    const long third = (int)*far_word(board, c, 2, cell);
    s.high = ((ulong)*far_word(board, c, 3, cell) << 32) + third - ((long)second - (first < 0) < 0);
#endif
    s.count = size;
#elif defined(FROM_exact)
    s.of[0].sum = MAIN(read_wide)(board, cell);
#if COUNTS
    s.of[0].count = size;
#endif
#elif defined(FROM_sum) || defined(FROM_scaled_sum)
    const wide_t sum = MAIN(read_wide)(board, cell);
#ifdef FROM_sum
    s.total.sum = PER_SLOT(round_sum)(sum, 1);
#else
    _Pragma("unroll 1") for (bool is_first = true;; is_first = false) {
        s.total.sum = PER_SLOT(round_sum)(sum, s.scale);
        if (!is_first || !PER_SLOT(may_overflow)(s.total.sum, 0))
            break;
        s.scale = LAST_SCALE;
    }
#endif
#if COUNTS
    s.count = size;
#endif
#else
    MAIN(term) peak;
    bool exists = MAIN(read_peak)(&peak, board, cell);
#ifdef SIZE_COUNTER
    exists = size > 0;
#endif
    if (!exists)
        return s;
    /* The magnitude of an integer is unsigned, which converting to it allows for. */
    s.best = BITCAST(VALUE, MAIN(score_of)(peak.rank));
#ifdef FROM_arg
    s.index = NO_INDEX - (INDEX)peak.place;
#elif COUNTS
    s.count = 1;
#endif
#endif
    return s;
}
