/* Counts all the elements that take part, or by its TEST those that are 0 or those that are not. */
/* Needs: INDEX, TEST, VALUE. */

#define TEST_NONE 0
#define TEST_ZERO 1
#define TEST_NONZERO 2

typedef uint PER_COUNTER(term);

INLINE uint PER_COUNTER(term_of)(VALUE x, INDEX index, bool counts)
{
    const bool is_zero = (UNSIGNED(VALUE))(BITCAST(UNSIGNED(VALUE), x) << IN_IS_REAL) == 0;
    return counts && (TEST == TEST_NONE || is_zero == (TEST == TEST_ZERO));
}

INLINE uint PER_COUNTER(join)(uint a, uint b) { return a + b; }

INLINE int PER_COUNTER(settle)(uint count, const board_t *board, spots_t at, uint pass)
{
    if (pass == 0)
        add_count(board, THIS_COUNTER, at, count);
    return 0;
}

INLINE void PER_COUNTER(hand_on)(const board_t *board, uint pass)
{
    if (pass == 0)
        hand_on_sums(board, THIS_COUNTER);
}
