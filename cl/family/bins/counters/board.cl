/* A counter is a few words for each cell, which 32-bit atomics add to or raise. Those commute, so the order
 * of the elements cannot change a result. All the words lie in scratch, on the board. A group keeps some
 * near it in local memory, and hands them on when it is done.
 *
 * A sum's words are signed digits: word i weighs 2^(32 i), and carries only when it overflows an int. So a
 * small sum never touches its upper words, whatever its sign. */
/* Needs: CACHED, GATHERS_RUNS, LAYOUT_, NEAR_WORDS, UNOPTIMISED. */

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
    uint entries;
    uint first_slice, teams, first_bin; /* of the entries */
    const bins_t *bins;
} board_t;

INLINE board_t view_board(__global uchar *scratch, __local uint *room, const bins_t *bins)
{
    const board_t board = {(__global uint *)scratch, room, room + NEAR_WORDS * (bins->near_bytes / 4), bins->entries, 0, 1, 0, bins};
    return board;
}

/* Where a work-item finds a cell's words. The second counts bytes. */
typedef struct {
    uint far, near;
} spots_t;
#define NOT_NEAR UINT_MAX

INLINE bool is_near(spots_t at) { return !CACHED || at.near != NOT_NEAR; }

INLINE __global uint *far_word(const board_t *board, counter_t c, int word, uint cell)
{
    return board->far + ((ulong)(c.far_at + word) * board->bins->board + cell);
}

INLINE __local uint *near_word(const board_t *board, counter_t c, int word, uint near)
{
    return (__local uint *)((__local uchar *)board->near + near + (c.near_at + word - c.first_near) * board->bins->near_bytes);
}

/* A tag is set only once, so one that is seen is right. Oclgrind would call that a race. */
INLINE uint peek_at_tag(const board_t *board, uint entry)
{
    return UNOPTIMISED ? 0 : ((volatile __local uint *)board->tags)[entry];
}

INLINE bool try_entry(const board_t *board, uint entry, uint tag, uint cell)
{
    if (tag == 0)
        tag = atomic_cmpxchg(&board->tags[entry], 0, cell + 1);
    return tag == 0 || tag == cell + 1;
}

/* Cells get entries as they come, and keep them. One that finds three in a row taken gets none. NVIDIA would
 * take a loop here for a lock, and let a warp's lanes drift apart for good. */
INLINE spots_t claim_entry(const board_t *board, uint cell)
{
    const uint entry = mul_hi(cell * 0x9e3779b9u, board->entries - 2), tag = peek_at_tag(board, entry);
    spots_t at = {cell, 4 * entry};
    if (RARELY(tag != cell + 1) && !try_entry(board, entry, tag, cell))
        at.near = try_entry(board, entry + 1, peek_at_tag(board, entry + 1), cell)   ? at.near + 4
                  : try_entry(board, entry + 2, peek_at_tag(board, entry + 2), cell) ? at.near + 8
                                                                                     : NOT_NEAR;
    return at;
}

/* The cell of an entry, or NO_BIN. */
INLINE uint cell_in(const board_t *board, uint entry)
{
    if (CACHED)
        return board->tags[entry] - 1;
    const uint bin = board->first_bin + entry / board->teams;
    return bin < board->bins->count ? cell_of(board->first_slice + entry % board->teams, bin, board->bins) : NO_BIN;
}

/* 1 or -1 if adding a digit overflows a word. */
INLINE int carry_of(uint before, int digit)
{
    const uint after = before + digit;
    return (int)((before ^ after) & (digit ^ after)) >= 0 ? 0 : digit < 0 ? -1 : 1;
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
    return (uint)(word - c.first_near) <= (uint)(c.near_words - count);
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

/* Adds a digit to each of `steps` words, a constant. The sum is that of some limbs, each 2^32 times as heavy
 * as the last, and those words can hold it. All digits but the last are taken as unsigned, which is quicker.
 * It gives what the last carries. */
#define DEFINE_ADD_LIMBS(name, address)                                                                     \
    INLINE int name(const board_t *board, counter_t c, uint at, int word, const long *limbs, int count, int steps) \
    {                                                                                                       \
        long sum = limbs[0];                                                                                \
        UNROLLED for (int step = 1; step < steps; step++) {                                                 \
            const uint before = atomic_add(address(board, c, word + step - 1, at), (uint)sum);              \
            sum = (sum >> 32) + (step < count ? limbs[step] : 0) + ((int)(before + (uint)sum) < (int)before); \
        }                                                                                                   \
        return carry_of(atomic_add(address(board, c, word + steps - 1, at), (uint)sum), (int)sum);          \
    }
DEFINE_ADD_LIMBS(add_near_limbs, near_word)
DEFINE_ADD_LIMBS(add_far_limbs, far_word)

/* The words must be among the counter's near ones. */
INLINE int add_limbs(const board_t *board, counter_t c, spots_t at, int word, const long *limbs, int count, int steps)
{
    return is_near(at) ? add_near_limbs(board, c, at.near, word, limbs, count, steps)
                       : add_far_limbs(board, c, at.far, word, limbs, count, steps);
}

INLINE void add_far(const board_t *board, counter_t c, uint cell, int word, long sum)
{
    const spots_t at = {cell, NOT_NEAR};
    const int digit = take_digit(&sum);
    if (c.words == 1)
        atomic_add(far_word(board, c, 0, cell), (uint)digit);
    else
        add_anywhere(board, c, at, false, word, digit, sum);
}

/* A group never counts to 2^31, so its own words need no carry. */
INLINE void add_count(const board_t *board, counter_t c, spots_t at, uint count)
{
    if (is_near(at))
        atomic_add(near_word(board, c, 0, at.near), count);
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
#define FOR_COPIES(board, c, word, entry, statement)                                                       \
    for (uint copies = CACHED ? 1 : 1u << (board)->bins->copies_log2, copy = 0; copy < copies; copy++) {   \
        const uint x = *near_word(board, c, word, 4 * ((entry) * copies + ((copy + (entry)) & (copies - 1)))); \
        statement;                                                                                         \
    }

/* The whole group calls this. An entry that has nothing may have no cell. */
INLINE void hand_on_sums(const board_t *board, counter_t c)
{
    /* Where entries are few, each word of one is a job. */
    const uint apart = board->entries < get_local_size(0) / 2 ? c.near_words : 1;
    FOR_SHARE(job, board->entries * apart) {
        const uint entry = apart > 1 ? job / c.near_words : job;
        _Pragma("unroll 1") for (uint word = job - entry * apart; word < c.near_words; word += apart) {
            long sum = 0;
            FOR_COPIES(board, c, c.first_near + word, entry, sum += (int)x)
            if (sum && (GATHERS_RUNS || cell_in(board, entry) != NO_BIN))
                add_far(board, c, cell_in(board, entry), c.first_near + word, sum);
        }
    }
}

INLINE void clear_near(const board_t *board)
{
    FOR_SHARE(i, board->entries ? ((NEAR_WORDS + CACHED) * board->bins->near_bytes + 15) / 16 : 0)
        ((__local uint4 *)board->near)[i] = 0;
    meet();
}

/* `step` is the number of words. */
__kernel void clear_board(BINS_PARAMETERS)
{
    FOR_JOBS(cell, bins.board)
        for (uint word = 0; word < bins.step; word++)
            ((__global uint *)scratch)[(ulong)word * bins.board + cell] = 0;
}

#define COUNTER_OF(number) ((counter_t){CAT(LAYOUT_, number)})
