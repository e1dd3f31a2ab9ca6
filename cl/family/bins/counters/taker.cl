/* The interface of a counter, and what a work-item needs to take its slice's elements into counters.
 *
 * Each kind of counter has a file, which is compiled for every counter of that kind, as number COUNTER and
 * with the defines of a slot that uses it. A work-item joins the terms of a run of elements with the same
 * bin, and then settles them at once. The file defines these, each wrapped in PER_COUNTER:
 *
 *   term                                        a type
 *   term term_of(VALUE x, INDEX, bool counts)   adds nothing unless the element counts
 *   term join(term, term)
 *   int settle(term, board, spots, pass)        gives a carry that is still owed: 1, -1 or 0
 *   void hand_on(board, pass)                   called by the whole group
 *
 * If it defines CARRIES, it also has pay(term, carry, board, spots). If it defines HAS_ODD_TERMS, only terms
 * that are ordinary can be settled so, and it has:
 *
 *   bool is_ordinary(term)
 *   bool fits(term, term)                       whether two can be joined
 *   void settle_oddly(term, board, spots)       for one element
 *
 * Most counters are done after pass 0 over the input. */
/* Needs: COUNTER, FAR_WORDS, INDEX, ROLLS_COMPONENTS, STREAMED, VECTOR. */

#define PER_COUNTER(name) CAT(name##_, COUNTER)
#define THIS_COUNTER COUNTER_OF(COUNTER)

/* For a loop that fills and copies structs. See UNKNOWN_BOUND in core/types.cl. */
#if ROLLS_COMPONENTS
#define EACH_IN_VECTOR(j) for (int j = 0; j < UNKNOWN_BOUND(VECTOR); j++)
#else
#define EACH_IN_VECTOR(j) UNROLLED for (int j = 0; j < VECTOR; j++)
#endif

typedef struct {
    const board_t *board;
    const edges_t *edges;
    number_t slice;
    uint near;   /* unless CACHED: its copy of the first bin's entry */
    uint window; /* the bins that it takes, from the board's first */
    uint spare;  /* a bin beyond those that have entries, in a bank of its own */
} taker_t;

/* What cell_of needs. The pieces of a stream may number their slices differently, but their results are all row-major. */
INLINE number_t number_of_slice(number_t slice, const sink_t *sink, const geometry_t *g)
{
    return STREAMED ? find_output(0, sink, slice, g).offset : slice;
}

/* Passes from SURE_PASSES on are needed only if the board's last word is set. */
INLINE __global uint *wants_more_passes(const board_t *board)
{
    return board->far + (ulong)(FAR_WORDS - 1) * board->bins->board;
}

INLINE INDEX index_in(const block_t *b, uint v, uint j)
{
    return (UNSIGNED(INDEX))b->index + v * (UNSIGNED(INDEX))b->vector_weight + j * (UNSIGNED(INDEX))b->row_weight;
}
