/* Counts all the elements that take part, or by its TEST those that are 0 or those that are not. */
/* Needs: INDEX, TEST, VALUE. */

#define TEST_NONE 0
#define TEST_ZERO 1
#define TEST_NONZERO 2

typedef uint PER_COUNTER(pending);

INLINE bool PER_COUNTER(fits)(const uint *p, VALUE x) { return true; }

INLINE void PER_COUNTER(gather)(uint *p, VALUE x, INDEX index)
{
    const bool is_zero = (UNSIGNED(VALUE))(BITCAST(UNSIGNED(VALUE), x) << IN_IS_REAL) == 0;
    *p += TEST == TEST_NONE || is_zero == (TEST == TEST_ZERO);
}

INLINE void PER_COUNTER(settle)(uint *p, const board_t *board, spots_t at, uint pass)
{
    if (pass == 0)
        add_count(board, THIS_COUNTER, at, *p);
    *p = 0;
}

INLINE void PER_COUNTER(hand_on)(const board_t *board, uint pass)
{
    hand_on_sums(board, THIS_COUNTER);
}
