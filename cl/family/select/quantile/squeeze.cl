/* The one pass for narrow types, whose brackets have few values. It counts each of those, and squeezes
 * every stretch between brackets into one bin. */
/* Needs: BRACKETS, LOW_BIT, ORD, VECTOR. */

/* These are shifted down by LOW_BIT. */
typedef struct {
    uint low[BRACKETS], high[BRACKETS];
    uint least, bins; /* the sum of the lows; 0 if the bins do not fit */
} squeeze_t;

INLINE void open_squeeze(squeeze_t *z, const ledger_t *ledger, const select_t *s)
{
    z->least = 0;
    z->bins = 1;
    UNROLLED for (int b = 0; b < BRACKETS; b++) {
        z->low[b] = max((uint)(ledger->brackets[b].bound[0] >> LOW_BIT), 1u) - 1;
        z->high[b] = (ledger->brackets[b].bound[1] >> LOW_BIT) + 1;
        z->least += z->low[b];
        z->bins += z->high[b] - z->low[b];
    }
    z->bins = z->bins <= s->capacity ? z->bins : 0;
}

/* It never falls as x rises, and within a bracket it rises too. */
INLINE uint bin_of(uint x, const squeeze_t *z)
{
    uint sum = 0;
    UNROLLED for (int b = 0; b < BRACKETS; b++)
        sum += min(max(x, z->low[b]), z->high[b]);
    return sum - z->least;
}

/* A group's local memory has `capacity` bins, and 4 for its census. */
__kernel void count_squeezed(SELECT_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    geometry_t g = geometry;
    const sink_t sink = SINK;
    const team_t team = whole_group(&grid);
    const span_t span = open_span(team.first_worker, scratch, table, &selection, &g);
    const ledger_t ledger = find_ledger(scratch, span.row, &sink, &selection, &g);
    squeeze_t z;
    open_squeeze(&z, &ledger, &selection);
    const range_t range = steps_in_split(z.bins ? steps_of(&span, &team, &g) : 0, &grid);
    __local count_t *sum = (__local count_t *)room, *tally = sum + 4;
    clear_counts(sum, (z.bins + 7) & ~3u, &team);
    census_t census;
    start_census(&census);
    meet();
    _Pragma("unroll 1") for (number_t step = range.begin; step < range.end; step++) {
        hand_t hand;
        read_hand(&hand, &census, INPUTS_OF_KERNEL, &span, step, &team, table, &g);
        UNROLLED for (int i = 0; i < HAND; i++)
            if (IS_COUNTED(&hand, i / VECTOR))
                count_one(tally + bin_of(ord_at(&hand, i) >> LOW_BIT, &z));
    }
    meet();
    for (uint bin = team.lane; bin < z.bins; bin += team.lanes)
        if (tally[bin])
            add_global(squeezed_counts(&ledger, &selection) + bin, tally[bin]);
    add_census(&ledger, &census, sum, &team);
}

/* Steps over the counts that lie wholly below a rank, which becomes one within the next. */
#define SKIP_COUNTS(number, counts, end, rank) \
    for (; number + 1 < (end) && rank >= (counts)[number]; number++) \
        rank -= (counts)[number]

/* A group for each window of each slice. It is found if its rank's bin has only one value. Local memory
 * has a count for each work-item. */
__kernel void judge_squeezed(SELECT_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    const sink_t sink = SINK;
    const team_t team = whole_group(&grid);
    const uint w = team.first_worker % (2 * BRACKETS);
    const ledger_t ledger = find_ledger(scratch, team.first_worker / (2 * BRACKETS), &sink, &selection, &geometry);
    const __global count_t *counts = squeezed_counts(&ledger, &selection);
    squeeze_t z;
    open_squeeze(&z, &ledger, &selection);
    const uint share = (z.bins + team.lanes - 1) / team.lanes;
    __local count_t *sums = (__local count_t *)room;
    count_t sum = 0;
    for (uint bin = team.lane * share; bin < min((team.lane + 1) * share, z.bins); bin++)
        sum += counts[bin];
    sums[team.lane] = sum;
    meet();
    if (team.lane != 0 || z.bins == 0)
        return;
    if (w == 0)
        ledger.totals->is_known = true;
    count_t rank = window_rank(w, taken_in(&ledger, &selection), table, &selection);
    uint part = 0, x = 0;
    SKIP_COUNTS(part, sums, team.lanes, rank);
    uint bin = part * share;
    SKIP_COUNTS(bin, counts, z.bins, rank);
    for (uint bit = ORD_TOP >> LOW_BIT; bit; bit /= 2)
        x += bin_of(x + bit, &z) <= bin ? bit : 0;
    if (x == 0 || bin_of(x - 1, &z) < bin) {
        ledger.windows[w].source = FOUND;
        ledger.windows[w].low = (ORD)x << LOW_BIT;
    }
}
