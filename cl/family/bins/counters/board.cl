/* A counter is a few words for each cell, which 32-bit atomics add to or raise. Those commute, so the order
 * of the elements cannot change a result. All the words lie in scratch, on the board. A group keeps some
 * near it in local memory, and hands them on when it is done.
 *
 * A sum's words are signed digits: word i weighs 2^(32 i), and carries only when it overflows an int. So a
 * small sum never touches its upper words, whatever its sign. */
/* Needs: CACHED, COUNTER, LAYOUT_, NEAR_WORDS, UNOPTIMISED. */

/* Constants. The counter's words from `first_near` on have `near_words` places in local memory. */
typedef struct {
    int far_at, words;
    int near_at, first_near, near_words;
} counter_t;

/* A group's view of the board. Each word has an array, both near and far. Near words are in `entries`, of
 * which there are several copies. If CACHED, an entry belongs to the cell in its tag, which is 1 more than
 * that cell's number. Otherwise a group has an entry for each bin of each team. */
typedef struct {
    __global uint *far;
    __local uint *near, *tags;
    uint far_pitch, near_pitch, entries, copies_log2;
    uint first_slice, teams, first_bin; /* of the entries */
    const bins_t *bins;
} board_t;

INLINE board_t view_board(__global uchar *scratch, __local uint *room, const bins_t *bins)
{
    const uint pitch = bins->entries << bins->copies_log2;
    const board_t board = {(__global uint *)scratch, room, room + NEAR_WORDS * pitch, bins->board, pitch, bins->entries,
                           bins->copies_log2, 0, 1, 0, bins};
    return board;
}

/* Where a work-item finds a cell's words. */
typedef struct {
    uint far, near;
} spots_t;
#define NOT_NEAR UINT_MAX

INLINE bool is_near(spots_t at) { return !CACHED || at.near != NOT_NEAR; }

INLINE __global uint *far_word(const board_t *board, counter_t c, int word, uint cell)
{
    return board->far + ((ulong)(c.far_at + word) * board->far_pitch + cell);
}

INLINE __local uint *near_word(const board_t *board, counter_t c, int word, uint near)
{
    return board->near + ((c.near_at + word - c.first_near) * board->near_pitch + near);
}

/* Cells get entries as they come, and keep them. */
INLINE spots_t claim_entry(const board_t *board, uint cell)
{
    spots_t at = {cell, mul_hi(cell * 0x9e3779b9u, board->entries)};
    UNROLLED for (int tries = 0; tries < 3; tries++) {
        /* A tag is set only once, so one that is seen is right. Oclgrind would call that a race. */
        uint tag = UNOPTIMISED ? 0 : ((volatile __local uint *)board->tags)[at.near];
        if (tag == 0)
            tag = atomic_cmpxchg(&board->tags[at.near], 0, cell + 1);
        if (tag == 0 || tag == cell + 1)
            return at;
        at.near = (at.near ? at.near : board->entries) - 1;
    }
    at.near = NOT_NEAR;
    return at;
}

/* The cell of an entry, or NO_BIN. */
INLINE uint cell_in(const board_t *board, uint entry)
{
    if (CACHED)
        return board->tags[entry] - 1;
    return cell_of(board->first_slice + entry % board->teams, board->first_bin + entry / board->teams, board->bins);
}

INLINE int carry_of(uint before, int digit)
{
    const uint after = before + digit;
    return (int)((before ^ after) & (digit ^ after)) >> 31 & (digit >> 31 | 1);
}

/* Splits the lowest digit off a sum. */
INLINE int take_digit(long *sum)
{
    const int digit = (int)*sum;
    *sum = (*sum >> 32) + (digit < 0);
    return digit;
}

INLINE bool has_near(counter_t c, int word, int count)
{
    return word >= c.first_near && word + count <= c.first_near + c.near_words;
}

/* Adds a digit to a word, and `rest` to those above it. What carries out of the last is dropped. */
INLINE void add_anywhere(const board_t *board, counter_t c, spots_t at, bool may_be_near, int word, int digit, long rest)
{
    _Pragma("unroll 1") for (; word < c.words && (digit || rest); word++, digit = take_digit(&rest)) {
        const bool near = may_be_near && has_near(c, word, 1);
        if (digit)
            rest += carry_of(near ? atomic_add(near_word(board, c, word, at.near), (uint)digit)
                                  : atomic_add(far_word(board, c, word, at.far), (uint)digit), digit);
    }
}

/* The same, where the first `steps` words, a constant, nearly always take all of it. */
INLINE void add_digits(const board_t *board, counter_t c, spots_t at, int steps, int word, int digit, long rest)
{
    if (is_near(at) && has_near(c, word, steps)) {
        UNROLLED for (int step = 0; step < steps; step++, digit = take_digit(&rest))
            rest += carry_of(atomic_add(near_word(board, c, word++, at.near), (uint)digit), digit);
    }
    if (RARELY(digit || rest))
        add_anywhere(board, c, at, is_near(at), word, digit, rest);
}

INLINE void add_far(const board_t *board, counter_t c, uint cell, int word, long sum)
{
    const spots_t at = {cell, NOT_NEAR};
    const int digit = take_digit(&sum);
    add_anywhere(board, c, at, false, word, digit, sum);
}

/* A group never counts to 2^31, so its own words need no carry. */
INLINE void add_count(const board_t *board, counter_t c, spots_t at, uint count)
{
    if (is_near(at))
        atomic_add(near_word(board, c, 0, at.near), count);
    else if (c.words == 1)
        atomic_add(far_word(board, c, 0, at.far), count);
    else
        add_far(board, c, at.far, 0, count);
}

/* The lowest 64 bits of a sum. */
INLINE ulong read_sum(const board_t *board, counter_t c, uint cell)
{
    const ulong upper = c.words > 1 ? *far_word(board, c, 1, cell) : 0;
    return (upper << 32) + (ulong)(long)(int)*far_word(board, c, 0, cell);
}

/* Runs a statement on each copy x of a near word. Neighbouring entries start in different banks. */
#define FOR_COPIES(board, c, word, entry, statement)                                              \
    for (uint copies = 1u << (board)->copies_log2, copy = 0; copy < copies; copy++) {             \
        const uint x = *near_word(board, c, word, (entry) * copies + ((copy + (entry)) & (copies - 1))); \
        statement;                                                                                \
    }

/* The whole group calls these. An entry that has nothing may have no cell. */
INLINE void hand_on_sums(const board_t *board, counter_t c)
{
    FOR_SHARE(i, c.near_words * board->entries) {
        const uint word = c.first_near + (c.near_words > 1 ? i / board->entries : 0);
        const uint entry = i - (word - c.first_near) * board->entries;
        long sum = 0;
        FOR_COPIES(board, c, word, entry, sum += (int)x)
        if (sum)
            add_far(board, c, cell_in(board, entry), word, sum);
    }
}

INLINE void clear_near(const board_t *board)
{
    FOR_SHARE(i, (NEAR_WORDS + CACHED) * board->near_pitch)
        board->near[i] = 0;
    meet();
}

/* `step` is the number of words. */
__kernel void clear_board(BINS_PARAMETERS)
{
    FOR_JOBS(cell, bins.board)
        for (uint word = 0; word < bins.step; word++)
            ((__global uint *)scratch)[(ulong)word * bins.board + cell] = 0;
}

/* Each kind of counter has a file, which is compiled for every counter of that kind, as number COUNTER
 * and with the defines of a slot that uses it. A work-item gathers what a run of elements with the same
 * bin adds to a counter, and then settles that at once. The file defines:
 *
 *   PER_COUNTER(pending)                          what has been gathered; it starts as zeros
 *   bool PER_COUNTER(fits)(pending, VALUE x)      whether an element can be gathered with that
 *   void PER_COUNTER(gather)(pending *, VALUE x, INDEX)
 *   void PER_COUNTER(settle)(pending *, board, spots, pass)   leaves it empty
 *   void PER_COUNTER(hand_on)(board, pass)
 *
 * Most counters are done after pass 0 over the input. */
#define PER_COUNTER(name) CAT(name##_, COUNTER)
#define COUNTER_OF(number) ((counter_t){CAT(LAYOUT_, number)})
#define THIS_COUNTER COUNTER_OF(COUNTER)
