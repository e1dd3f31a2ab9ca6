/* The launches that open the windows of passes.cl, and after each pass move them into their ranks' bins.
 * A window that equals the one before it uses that one's counts or candidates. */
/* Needs: BRACKETS, LOW_BIT, ORD, SIFTS, STEERS. */

INLINE bool repeats_last(const __global window_t *windows, uint w)
{
    return w > 0 && windows[w].low == windows[w - 1].low && windows[w].high == windows[w - 1].high &&
           windows[w].source == windows[w - 1].source;
}

/* For the distances from a window's low end, of which this is the greatest. */
INLINE digit_t digit_within(ORD width, const select_t *s)
{
    return next_digit(0, max((uint)(ORD_BITS - clz(width)), (uint)LOW_BIT), LOW_BIT, s);
}

/* A group for each q of each slice. */
__kernel void open_windows(SELECT_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    geometry_t g = geometry;
    const sink_t sink = SINK;
    const team_t team = whole_group(&grid);
    const uint number = team.first_worker % selection.depth;
    const span_t span = open_span(team.first_worker / selection.depth, scratch, table, &selection, &g);
    const ledger_t ledger = find_ledger(scratch, span.row, &sink, &selection, &g);
    for (uint i = team.lane; i < 2u << selection.digit_bits; i += team.lanes)
        counts_of(&ledger, 2 * number, &selection)[i] = 0;
    for (uint region = team.lane; region < selection.regions; region += team.lanes)
        *region_size(&ledger, number, region) = 0;
    for (uint bin = team.lane; bin < (BRACKETS && !SIFTS && number == 0 ? selection.capacity : 0); bin += team.lanes)
        squeezed_counts(&ledger, &selection)[bin] = 0;
    ORD range[2] = {0, ABSENT};
#if STEERS
    sample_range(range, (__local ORD *)room, INPUTS_OF_KERNEL, &span, &team, table, &selection, &g);
#endif
    if (team.lane != 0)
        return;
    for (uint w = 2 * number; w < 2 * number + 2; w++) {
        ledger.windows[w].low = range[0];
        ledger.windows[w].high = range[1];
        ledger.windows[w].rank = 0;
        ledger.windows[w].source = IN_INPUT;
    }
    if (number == 0)
        ledger.totals->taken = ledger.totals->has_nan = ledger.totals->is_known = 0;
    if (BRACKETS)
        ledger.brackets[number].below_low = ledger.brackets[number].up_to_low = ledger.brackets[number].up_to_high = 0;
}

/* Counts every `apart`-th of some candidates, from `first` on. */
IN_TEAM void count_listed(__local count_t *tally, const __global ORD *from, uint first, uint apart, uint size, ORD low,
                          const digit_t *digit)
{
    for (uint i = first; i < size; i += 8 * apart) {
        ORD bin[8];
        UNROLLED for (uint u = 0; u < 8; u++)
            bin[u] = (from[min(i + u * apart, size - 1)] - low) >> digit->shift;
        UNROLLED for (uint u = 0; u < 8; u++)
            if (i + u * apart < size && bin[u] < digit->bins)
                count_one(tally + (uint)bin[u]);
    }
}

/* Moves a range into the bin of its rank, and gives how many ordinals that has at most. */
IN_TEAM count_t enter_bin(ORD range[2], count_t *rank, const __local count_t *tally, const __global window_t *window,
                          const select_t *s)
{
    const uint bin = find_bin(tally, rank, s);
#if STEERS
    if (s->pass == 0) {
        const lens_t lens = lens_of(window);
        range_behind(range, bin, digit_within(width_of(&lens), s).shift, &lens);
        return tally[bin];
    }
#endif
    const uint shift = digit_within(range[1] - range[0], s).shift;
    const ORD further = min((ORD)bin, (range[1] - range[0]) >> shift) << shift;
    range[0] += further;
    range[1] = range[0] + min(range[1] - range[0], ((ORD)1 << shift) - 1);
    return tally[bin];
}

/* Prepares a window for the next pass. If it has candidates of its own, they give all the digits that are
 * left. The whole group calls it. */
INLINE void move_window(const ledger_t *ledger, uint w, __local count_t *tally, const team_t *team, table_t table,
                        const select_t *s)
{
    const __global window_t *window = &ledger->windows[w];
    const uint bins = 1u << s->digit_bits;
    uint counted = w;
    while (repeats_last(ledger->windows, counted))
        counted--;
    const __global count_t *counts = counts_of(ledger, counted, s);
    const bool is_kept = STEERS && window->source == TO_KEEP, is_new = s->pass == 0 && window->source == IN_INPUT;
    count_t rank = is_new ? window_rank(w, taken_in(ledger, s), table, s) : window->rank, size = 0;
    ORD range[2] = {window->low, window->high};
    bool is_found = window->source == FOUND;
    for (bool more = !is_found; more; more = is_kept && !is_found) {
        for (uint i = team->lane; i < TALLY_COUNTS(s->digit_bits); i += team->lanes)
            tally[i] = i < bins && !is_kept ? counts[i] : 0;
#if STEERS
        meet();
        const digit_t digit = digit_within(range[1] - range[0], s);
        count_listed(tally, kept_of(ledger, counted, s), team->lane, team->lanes,
                     is_kept ? min(counts[0], (count_t)s->capacity) : 0, range[0], &digit);
#endif
        sum_tally(tally, team, s);
        size = enter_bin(range, &rank, tally, window, s);
        is_found = (range[1] - range[0]) >> LOW_BIT == 0;
        meet();
    }
    for (uint i = team->lane; i < (is_found ? 0 : bins); i += team->lanes)
        ledger->next_counts[w * bins + i] = 0;
    if (team->lane == 0) {
        /* ABSENT stands for elements that do not exist too. */
        const bool can_keep = STEERS && size <= s->capacity && range[1] != ABSENT;
        __global window_t *next = &ledger->next_windows[w];
        next->low = range[0];
        next->high = range[1];
        next->rank = rank;
        next->source = is_found ? FOUND : can_keep ? TO_KEEP : window->source;
    }
}

/* A group for each q of each slice. The last pass stores the result. */
__kernel void choose_digits(SELECT_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    geometry_t g = geometry;
    const sink_t sink = SINK;
    const team_t team = whole_group(&grid);
    const uint number = team.first_worker % selection.depth;
    const span_t span = open_span(team.first_worker / selection.depth, scratch, table, &selection, &g);
    const ledger_t ledger = find_ledger(scratch, span.row, &sink, &selection, &g);
    _Pragma("unroll 1") for (uint w = 2 * number; w < 2 * number + 2; w++)
        move_window(&ledger, w, (__local count_t *)room, &team, table, &selection);
    if (team.lane != 0 || (selection.pass + !STEERS) * selection.digit_bits < ORD_BITS - LOW_BIT)
        return;
    const count_t taken = taken_in(&ledger, &selection);
    const position_t at = position_of(taken, number, table, &selection);
    const __global window_t *found = ledger.next_windows + 2 * number;
    store_quantile(result_at(&at, found[0].low, found[1].low, taken == 0 || ledger.totals->has_nan), &span, number,
                   &sink, &selection, &g);
}
