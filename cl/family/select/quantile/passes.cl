/* Quantiles of slices that many groups share, or that come in the pieces of a stream. Each pass has one
 * launch that counts a digit in every window, and one that moves each window into its rank's bin.
 * A window that equals the one before it uses that one's counts. */
/* Needs: BRACKETS, LOW_BIT, ORD, SIFTS. */

INLINE bool repeats_last(const __global window_t *windows, uint w)
{
    return w > 0 && windows[w].low == windows[w - 1].low && windows[w].source == windows[w - 1].source;
}

INLINE digit_t digit_in_pass(const __global window_t *window, const select_t *s)
{
    return next_digit(window->low, ORD_BITS - s->pass * s->digit_bits, LOW_BIT, s);
}

/* A group for each q of each slice. */
__kernel void open_windows(SELECT_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    const sink_t sink = SINK;
    const ulong job = grid.first_batch + get_group_id(0);
    const uint number = job % selection.depth, item = get_local_id(0), items = get_local_size(0);
    const ledger_t ledger = find_ledger(scratch, job / selection.depth, &sink, &selection, &geometry);
    for (uint i = item; i < 2u << selection.digit_bits; i += items)
        ledger.counts[(2 * number << selection.digit_bits) + i] = 0;
    for (uint region = item; region < selection.regions; region += items)
        *region_size(&ledger, number, region) = 0;
    for (uint bin = item; bin < (BRACKETS && !SIFTS && number == 0 ? selection.capacity : 0); bin += items)
        squeezed_counts(&ledger, &selection)[bin] = 0;
    if (item != 0)
        return;
    for (uint w = 2 * number; w < 2 * number + 2; w++) {
        ledger.windows[w].low = ledger.windows[w].rank = 0;
        ledger.windows[w].source = IN_INPUT;
    }
    if (number == 0)
        ledger.totals->taken = ledger.totals->has_nan = ledger.totals->is_known = 0;
    if (BRACKETS)
        ledger.brackets[number].below_low = ledger.brackets[number].up_to_low = ledger.brackets[number].up_to_high = 0;
}

/* A bit for each window from `first` on that has to be counted, in the input or among candidates. */
INLINE uint windows_to_count(const ledger_t *ledger, uint first, bool in_input, const select_t *s)
{
    uint wanted = 0;
    for (uint w = first; w < min(first + s->slots, 2 * (uint)s->depth); w++) {
        const long source = ledger->windows[w].source;
        const bool lies_there = source != FOUND && (source == IN_INPUT) == in_input;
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
    const digit_t digit = digit_in_pass(&ledger->windows[w], s);
    for (uint job = split_of(grid); job < sharers * s->regions; job += grid->splits) {
        const __global ORD *from = find_region(ledger, bracket, job / sharers, s);
        const uint size = *region_size(ledger, bracket, job / sharers), apart = sharers * team->lanes;
        for (uint i = job % sharers * team->lanes + team->lane; i < size; i += 8 * apart) {
            ORD bin[8];
            UNROLLED for (uint u = 0; u < 8; u++)
                bin[u] = (from[min(i + u * apart, size - 1)] >> digit.shift) - digit.first;
            UNROLLED for (uint u = 0; u < 8; u++)
                if (i + u * apart < size && bin[u] < digit.bins)
                    count_one(tally + (uint)bin[u]);
        }
    }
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
AROUND_TEAM void count_split(const team_t team, input_t in, __global uchar *scratch, const sink_t sink,
                             __local ulong2 *room, const grid_t grid, const select_t s, geometry_t g)
{
    const span_t span = open_span(team.first_worker, scratch, sink.table, &s, &g);
    const ledger_t ledger = find_ledger(scratch, span.row, &sink, &s, &g);
    const range_t range = steps_in_split(steps_of(&span, &team, &g), &grid);
    const uint copies = 1u << s.copies_log2, width = ((1u << s.digit_bits) + SPARE_BINS) * copies;
    __local count_t *sum = (__local count_t *)room + team.number * (s.slots * width + 4), *tally = sum + 4;
    census_t census;
    start_census(&census);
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
                const digit_t digit = digit_in_pass(&ledger.windows[first + slot], &s);
                const bins_t bins = bins_at(tally + slot * width + (team.lane & (copies - 1)), copies, &team);
                count_hand(&hand, &digit, &bins);
            }
        }
        FOR_SLOTS(slot, of_candidates)
            count_candidates(&ledger, first + slot, tally + slot * width, &team, &grid, &s);
        meet();
        FOR_SLOTS(slot, of_input | of_candidates)
            add_bins(ledger.counts + ((first + slot) << s.digit_bits), tally + slot * width, copies, &team, &s);
        meet();
    }
    /* The first pass has read the slice once, since all its windows are equal. */
    if (s.pass > 0 || ledger.totals->is_known)
        start_census(&census);
    if (!SIFTS)
        add_census(&ledger, &census, sum, &team);
}

__kernel void count_digits(SELECT_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    const sink_t sink = SINK;
    count_split(join_team(get_local_id(0), &grid), INPUTS_OF_KERNEL, scratch, sink, room, grid, selection, geometry);
}

/* Prepares a window for the next pass. The whole group calls it. */
INLINE void move_window(const ledger_t *ledger, uint w, __local count_t *tally, const team_t *team, table_t table,
                        const select_t *s)
{
    const uint bins = 1u << s->digit_bits;
    uint counted = w;
    while (repeats_last(ledger->windows, counted))
        counted--;
    for (uint i = team->lane; i < TALLY_COUNTS(s->digit_bits); i += team->lanes)
        tally[i] = i < bins ? ledger->counts[counted * bins + i] : 0;
    for (uint i = team->lane; i < bins; i += team->lanes)
        ledger->next_counts[w * bins + i] = 0;
    sum_tally(tally, team, s);
    if (team->lane == 0) {
        const __global window_t *window = &ledger->windows[w];
        const digit_t digit = digit_in_pass(window, s);
        const bool is_new = s->pass == 0 && window->source == IN_INPUT;
        count_t rank = is_new ? window_rank(w, taken_in(ledger, s), table, s) : window->rank;
        const ORD low = (digit.first + find_bin(tally, &rank, s)) << digit.shift;
        ledger->next_windows[w].low = window->source == FOUND ? window->low : low;
        ledger->next_windows[w].rank = rank;
        ledger->next_windows[w].source = window->source;
    }
    meet();
}

/* A group for each q of each slice. The last pass stores the result. */
__kernel void choose_digits(SELECT_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    geometry_t g = geometry;
    const sink_t sink = SINK;
    const team_t team = join_team(get_local_id(0), &grid);
    const uint number = team.first_worker % selection.depth;
    const span_t span = open_span(team.first_worker / selection.depth, scratch, table, &selection, &g);
    const ledger_t ledger = find_ledger(scratch, span.row, &sink, &selection, &g);
    _Pragma("unroll 1") for (uint w = 2 * number; w < 2 * number + 2; w++)
        move_window(&ledger, w, (__local count_t *)room, &team, table, &selection);
    if (team.lane != 0 || (selection.pass + 1) * selection.digit_bits < ORD_BITS - LOW_BIT)
        return;
    const count_t taken = taken_in(&ledger, &selection);
    const position_t at = position_of(taken, number, table, &selection);
    const __global window_t *found = ledger.next_windows + 2 * number;
    store_quantile(result_at(&at, found[0].low, found[1].low, taken == 0 || ledger.totals->has_nan), &span, number,
                   &sink, &selection, &g);
}
