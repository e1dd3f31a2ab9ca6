/* Quantiles of slices that many groups share, or that come in the pieces of a stream. Each pass has one
 * launch that counts a digit in every window, and then one of windows.cl. */
/* Needs: ORD, SIFTS, STEERS, UNROLL. */

/* A bit for each window from `first` on that has to be counted, in the input or among candidates. */
INLINE uint windows_to_count(const ledger_t *ledger, uint first, bool in_input, const select_t *s)
{
    uint wanted = 0;
    for (uint w = first; w < min(first + s->slots, 2 * (uint)s->depth); w++) {
        const long source = ledger->windows[w].source;
        const bool lies_there = source != FOUND && (source < 0) == in_input;
        wanted |= (uint)(lies_there && !repeats_last(ledger->windows, w)) << (w - first);
    }
    return wanted;
}

#define FOR_SLOTS(slot, wanted) \
    _Pragma("unroll 1") for (uint rest = wanted, slot; slot = popcount(~rest & (rest - 1)), rest; rest &= rest - 1)

/* The splits share each region, or if they are fewer take several each. */
INLINE void count_candidates(const ledger_t *ledger, uint w, __local count_t *tally, const team_t *team,
                             const grid_t *grid, const select_t *s)
{
    const uint bracket = ledger->windows[w].source, sharers = max((uint)grid->splits / s->regions, 1u);
    const ORD low = ledger->windows[w].low;
    const digit_t digit = digit_within(ledger->windows[w].high - low, s);
    for (uint job = split_of(grid); job < sharers * s->regions; job += grid->splits)
        count_listed(tally, find_region(ledger, bracket, job / sharers, s), job % sharers * team->lanes + team->lane,
                     sharers * team->lanes, *region_size(ledger, bracket, job / sharers), low, &digit);
}

/* Counts a hand's ordinals by their distance from a window's low end, or keeps those in the window. Any
 * outside it are further than all inside, so they move no rank. */
IN_TEAM void take_hand(const hand_t *hand, const ledger_t *ledger, uint w, const bins_t *to, const select_t *s)
{
    const ORD low = ledger->windows[w].low, width = ledger->windows[w].high - low;
#if STEERS
    if (ledger->windows[w].source == TO_KEEP) {
        marks_t kept = 0;
        UNROLLED for (int v = 0; v < UNROLL; v++)
            mark(&kept, v, CONVERT(V(int), hand->ord[v] - low <= width));
        if (kept)
            keep_marked(hand, kept, (__global uint *)counts_of(ledger, w, s), kept_of(ledger, w, s), s);
        return;
    }
#endif
    const digit_t digit = digit_within(width, s);
    UNROLLED for (int v = 0; v < UNROLL; v++)
        if (IS_COUNTED(hand, v))
            count_vector(hand->ord[v] - low, &digit, to);
}

/* Adds a window's counts to the slice's. Neighbouring lanes start at different copies. */
INLINE void add_bins(__global count_t *counts, const __local count_t *tally, uint copies, const team_t *team,
                     const select_t *s)
{
    for (uint bin = team->lane; bin < 1u << s->digit_bits; bin += team->lanes) {
        count_t sum = 0;
        _Pragma("unroll 1") for (uint copy = 0; copy < copies; copy++)
            sum += tally[bin * copies + ((bin + copy) & (copies - 1))];
        if (sum)
            add_global(counts + bin, sum);
    }
}

/* A team's local memory has 4 counts for its census, and then the bins of `slots` windows. The first pass
 * has only one, so it can give lanes their own copies of each bin, in different banks. */
AROUND_TEAM void count_split(bool is_steered, const team_t team, input_t in, __global uchar *scratch, const sink_t sink,
                             __local ulong2 *room, const grid_t grid, const select_t s, geometry_t g)
{
    const span_t span = open_span(team.first_worker, scratch, sink.table, &s, &g);
    const ledger_t ledger = find_ledger(scratch, span.row, &sink, &s, &g);
    const range_t range = steps_in_split(steps_of(&span, &team, &g), &grid);
    const uint copies = 1u << s.copies_log2, width = ((1u << s.digit_bits) + SPARE_BINS) * copies;
    __local count_t *sum = (__local count_t *)room + team.number * (s.slots * width + 4), *tally = sum + 4;
    census_t census;
    start_census(&census);
#if STEERS
    const lens_t lens = lens_of(ledger.windows);
#endif
    for (uint first = 0; first < 2 * s.depth; first += s.slots) {
        const uint of_input = span.busy ? windows_to_count(&ledger, first, true, &s) : 0;
        const uint of_candidates = SIFTS && span.busy ? windows_to_count(&ledger, first, false, &s) : 0;
        FOR_SLOTS(slot, of_input | of_candidates)
            clear_counts(tally + slot * width, width, &team);
        clear_counts(sum, 4, &team);
        meet();
        _Pragma("unroll 1") for (number_t step = range.begin; step < (of_input ? range.end : 0); step++) {
            hand_t hand;
            read_hand(&hand, &census, in, &span, step, &team, sink.table, &g);
            FOR_SLOTS(slot, of_input) {
                const bins_t bins = bins_at(tally + slot * width + (team.lane & (copies - 1)), copies, &team);
#if STEERS
                if (is_steered)
                    count_through(&hand, &lens, digit_within(width_of(&lens), &s).shift, &bins);
                else
#endif
                    take_hand(&hand, &ledger, first + slot, &bins, &s);
            }
        }
        FOR_SLOTS(slot, of_candidates)
            count_candidates(&ledger, first + slot, tally + slot * width, &team, &grid, &s);
        meet();
        FOR_SLOTS(slot, of_input | of_candidates)
            add_bins(counts_of(&ledger, first + slot, &s), tally + slot * width, copies, &team, &s);
        meet();
    }
    /* The first pass has read the slice once, since all its windows are equal. */
    if (s.pass > 0 || ledger.totals->is_known)
        start_census(&census);
    if (!SIFTS)
        add_census(&ledger, &census, sum, &team);
}

#define DEFINE_COUNT(name, is_steered)                                                               \
    __kernel void name(SELECT_PARAMETERS)                                                            \
    {                                                                                                \
        if (grid.rounds == 0)                                                                        \
            return;                                                                                  \
        const sink_t sink = SINK;                                                                    \
        count_split(is_steered, join_team(get_local_id(0), &grid), INPUTS_OF_KERNEL, scratch, sink, \
                    room, grid, selection, geometry);                                                \
    }

DEFINE_COUNT(count_digits, false)
#if STEERS
DEFINE_COUNT(count_steered, true)
#endif
