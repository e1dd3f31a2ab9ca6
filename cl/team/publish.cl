/* Passes states between work-items, through the team's local memory or by an exchange. One of
 * the files exchange_*.cl follows, and defines:
 *   item_number()      numbers a group's work-items, subgroup by subgroup
 *   subgroup_width()   a power of two
 *   exchange()         gets the state of the item whose number differs by `distance`,
 *                      a power of two below the width. The whole group calls it.
 *   shuffled()         if it sets SHUFFLES: does the same for one word, with no local memory */
/* Needs: ON_CPU. */

#define STATE_WORDS ((int)sizeof(fold_t) / 4)
typedef union {
    fold_t state;
    uint word[STATE_WORDS];
} words_t;

/* Runs a statement for each word w. The first are spelt out: with a loop, even
 * an unrolled one, NVIDIA's compiler leaves a padded state in memory. */
#define WORD(n, statement) if (n < STATE_WORDS) { const int w = (n) % STATE_WORDS; statement; }
#define WORDS_4(n, s) WORD(n, s) WORD(n + 1, s) WORD(n + 2, s) WORD(n + 3, s)
#define WORDS_16(n, s) WORDS_4(n, s) WORDS_4(n + 4, s) WORDS_4(n + 8, s) WORDS_4(n + 12, s)
#if ON_CPU
#define EACH_WORD(s) _Pragma("nounroll") for (int w = 0; w < STATE_WORDS; w++) s
#else
#define EACH_WORD(s)                                                  \
    WORDS_16(0, s) WORDS_16(16, s) WORDS_16(32, s) WORDS_16(48, s)    \
    UNROLLED for (int w = 64; w < STATE_WORDS; w++) s
#endif

IN_TEAM void publish(const fold_t *state, uint item, __local uint *room)
{
    const words_t x = {*state};
    EACH_WORD(room[item * PLACE_WORDS(STATE_WORDS) + w] = x.word[w]);
}

IN_TEAM void read_published(fold_t *other, uint item, const __local uint *room)
{
    words_t x;
    EACH_WORD(x.word[w] = room[item * PLACE_WORDS(STATE_WORDS) + w]);
    *other = x.state;
}

INLINE void merge_published(fold_t *state, uint item, const __local uint *room)
{
    fold_t other;
    read_published(&other, item, room);
    fold_merge(state, &other);
}

INLINE void tell_by_publishing(fold_t *state, const team_t *team, __local uint *room)
{
    if (team->lane == 0)
        publish(state, team->item, room);
    barrier(CLK_LOCAL_MEM_FENCE);
    read_published(state, team->item - team->lane * team->across, room);
    barrier(CLK_LOCAL_MEM_FENCE);
}
