/* Finds the parts of a slice's ledger. See arguments.h. */
/* Needs: BRACKETS, ORD, STEERS, STREAMED. */

typedef struct {
    __global totals_t *totals;
    __global window_t *windows, *next_windows;
    __global count_t *counts, *next_counts;
    __global bracket_t *brackets;
    __global ORD *stock;
} ledger_t;

/* The pieces of a stream may number their slices differently, but their results are all row-major. */
INLINE ledger_t find_ledger(__global uchar *scratch, number_t row, const sink_t *sink, const select_t *s,
                            const geometry_t *g)
{
    const ulong bytes = LEDGER_BYTES(s->depth, s->digit_bits, sizeof(count_t), BRACKETS);
    const ulong number = STREAMED ? find_output(0, sink, row, g).offset : row;
    const ulong stock = STEERS ? KEPT_BYTES(s->depth, s->capacity, sizeof(ORD))
                               : STOCK_BYTES(s, sizeof(ORD), sizeof(count_t), BRACKETS);
    const uint windows = 2 * s->depth, counts = windows << s->digit_bits, set = s->pass % 2;
    ledger_t ledger;
    ledger.totals = (__global totals_t *)(scratch + number * bytes);
    __global window_t *all_windows = (__global window_t *)(ledger.totals + 1);
    __global count_t *all_counts = (__global count_t *)(all_windows + 2 * windows);
    ledger.windows = all_windows + set * windows;
    ledger.next_windows = all_windows + !set * windows;
    ledger.counts = all_counts + set * counts;
    ledger.next_counts = all_counts + !set * counts;
    ledger.brackets = (__global bracket_t *)(all_counts + 2 * counts);
    ledger.stock = (__global ORD *)(scratch + STOCKS_AT(g->workers * bytes) + number * stock);
    return ledger;
}

INLINE __global uint *region_size(const ledger_t *ledger, uint bracket, uint region)
{
    return (__global uint *)ledger->brackets[bracket].sizes + region * REGION_WORDS;
}

INLINE __global ORD *find_region(const ledger_t *ledger, uint bracket, uint region, const select_t *s)
{
    return ledger->stock + (ulong)(bracket * s->regions + region) * s->capacity;
}

/* The candidates of a window that is TO_KEEP. Its first count says how many there are. */
INLINE __global ORD *kept_of(const ledger_t *ledger, uint window, const select_t *s)
{
    return ledger->stock + (ulong)window * s->capacity;
}

INLINE __global count_t *counts_of(const ledger_t *ledger, uint window, const select_t *s)
{
    return ledger->counts + (window << s->digit_bits);
}

INLINE __global count_t *squeezed_counts(const ledger_t *ledger, const select_t *s)
{
    return (__global count_t *)(ledger->stock + (1u << s->sample_log2));
}

/* Adds some of a hand's ordinals to candidates, if they fit. */
INLINE void keep_marked(const hand_t *hand, marks_t kept, __global uint *size, __global ORD *to, const select_t *s)
{
    const uint count = popcount(kept);
    uint place = atomic_add(size, count);
    if (count == 0 || place + count > s->capacity)
        return;
    UNROLLED for (int i = 0; i < HAND; i++)
        if (kept >> i & 1)
            to[place++] = ord_at(hand, i);
}

/* Only a count_t's part of a total is ever used. */
#define COUNT_IN(total) ((__global count_t *)&(total))

/* Adds up a count over a team first, since all the device's groups add to the same total. `sum` has
 * been cleared. The whole group calls it. */
INLINE void add_for_team(__global count_t *total, count_t more, __local count_t *sum, const team_t *team)
{
    add_local(sum, more);
    meet();
    if (team->lane == 0 && *sum)
        add_global(total, *sum);
}

INLINE void add_census(const ledger_t *ledger, const census_t *census, __local count_t *sum, const team_t *team)
{
    if (has_nan(census))
        atomic_or(&ledger->totals->has_nan, 1);
    if (LEAVES_OUT)
        add_for_team(COUNT_IN(ledger->totals->taken), across_total(census->taken), sum, team);
}

/* In a stream, `longest` is the length of the whole slice. */
INLINE count_t taken_in(const ledger_t *ledger, const select_t *s)
{
    return LEAVES_OUT ? *COUNT_IN(ledger->totals->taken) : (count_t)s->longest;
}

/* The rank of one of the windows, in the whole slice. */
INLINE count_t window_rank(uint window, count_t taken, table_t table, const select_t *s)
{
    const position_t at = position_of(taken, window / 2, table, s);
    return at.rank + (window % 2 && at.fraction);
}

/* A team that is the whole group. The compiler can then tell that its work-items share a slice. */
INLINE team_t whole_group(const grid_t *grid)
{
    team_t team = join_team(get_local_id(0), grid);
    team.number = 0;
    team.lane = team.item;
    team.first_worker = grid->first_batch + get_group_id(0);
    return team;
}

/* The steps of a split. */
INLINE range_t steps_in_split(number_t steps, const grid_t *grid)
{
    const number_t share = grid->tiles_per_split, begin = min(split_of(grid) * share, steps);
    const range_t range = {begin, min(begin + share, steps)};
    return range;
}
