/* Spares a long slice all but one of its passes. A sample gives each q two bounds that very likely
 * bracket it. One pass counts the ordinals up to each bound, and keeps those between them as
 * candidates. The passes of passes.cl then read only these. If a rank turns out to be outside its
 * bracket, or the candidates do not fit, they read the input, so the sample cannot change a result. */
/* Needs: BRACKETS, ORD, VECTOR. */

/* A group for each bound of each slice. */
__kernel void find_bounds(SELECT_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    geometry_t g = geometry;
    const sink_t sink = SINK;
    const team_t team = join_team(get_local_id(0), &grid);
    const uint bound = team.first_worker % (2 * BRACKETS);
    const span_t span = open_span(team.first_worker / (2 * BRACKETS), scratch, table, &selection, &g);
    search_t search;
    start_search(&search, selection.sample_steps, room, tally_bytes(&selection), &team);
    narrow(&search, true, bound, 0, INPUTS_OF_KERNEL, &span, &team, table, &selection, &g);
    if (team.lane != 0)
        return;
    const __local notes_t *notes = search.notes;
    const long rank = notes->stage == VOID ? -1 : bound_rank(notes->taken, bound, table, &selection);
    const ORD end = bound % 2 ? ABSENT : 0;
    const ORD found = notes->stage == SPLIT ? notes->high : notes->tie;
    /* The result is NaN if the sample has one, so no candidates are needed. */
    find_ledger(scratch, span.row, &sink, &selection, &g).brackets[bound / 2].bound[bound % 2] =
        notes->has_nan ? ABSENT : rank < 0 || rank >= (long)notes->taken ? end : found;
}

typedef struct {
    ORD low, high;
    uint below_low, up_to_low, up_to_high;
} sieve_t;

INLINE void sift_hand(sieve_t *sieve, const hand_t *hand, __global uint *size, __global ORD *region, const select_t *s)
{
    const ORD first = sieve->low + 1, width = sieve->high > sieve->low ? sieve->high - first : 0;
    uint kept = 0;
    UNROLLED for (int i = 0; i < HAND; i++) {
        const COMPONENTS_V(ORD) x = {hand->ord[i / VECTOR]};
        const ORD ord = x.at[i % VECTOR];
        sieve->below_low += ord < sieve->low;
        sieve->up_to_low += ord <= sieve->low;
        sieve->up_to_high += ord <= sieve->high;
        kept += ord - first < width;
    }
    uint place = kept ? atomic_add(size, kept) : 0;
    if (kept == 0 || place + kept > s->capacity)
        return;
    UNROLLED for (int i = 0; i < HAND; i++) {
        const COMPONENTS_V(ORD) x = {hand->ord[i / VECTOR]};
        if (x.at[i % VECTOR] - first < width)
            region[place++] = x.at[i % VECTOR];
    }
}

/* Steps take the regions in turn, so that sorted data fills them evenly. */
__kernel void sift_input(SELECT_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    geometry_t g = geometry;
    const sink_t sink = SINK;
    const team_t team = join_team(get_local_id(0), &grid);
    const span_t span = open_span(team.first_worker, scratch, table, &selection, &g);
    const ledger_t ledger = find_ledger(scratch, span.row, &sink, &selection, &g);
    const range_t range = steps_in_split(steps_of(&span, &team, &g), &grid);
    __local count_t *sums = (__local count_t *)room;
    clear_counts(sums, 4 * BRACKETS, &team);
    sieve_t sieves[BRACKETS];
    UNROLLED for (int b = 0; b < BRACKETS; b++) {
        sieves[b].low = ledger.brackets[b].bound[0];
        sieves[b].high = ledger.brackets[b].bound[1];
        sieves[b].below_low = sieves[b].up_to_low = sieves[b].up_to_high = 0;
    }
    census_t census;
    start_census(&census);
    _Pragma("unroll 1") for (number_t step = range.begin; step < range.end; step++) {
        hand_t hand;
        read_hand(&hand, &census, INPUTS_OF_KERNEL, &span, step, &team, table, &g);
        const uint region = step & (selection.regions - 1);
        UNROLLED for (int b = 0; b < BRACKETS; b++)
            sift_hand(&sieves[b], &hand, region_size(&ledger, b, region), find_region(&ledger, b, region, &selection), &selection);
    }
    meet();
    UNROLLED for (int b = 0; b < BRACKETS; b++) {
        add_for_team(COUNT_IN(ledger.brackets[b].below_low), sieves[b].below_low, sums + 4 * b, &team);
        add_for_team(COUNT_IN(ledger.brackets[b].up_to_low), sieves[b].up_to_low, sums + 4 * b + 1, &team);
        add_for_team(COUNT_IN(ledger.brackets[b].up_to_high), sieves[b].up_to_high, sums + 4 * b + 2, &team);
    }
    add_census(&ledger, &census, sums + 3, &team);
}

/* A work-item for each window of each slice says where its rank is. */
__kernel void judge_brackets(SELECT_PARAMETERS)
{
    const sink_t sink = SINK;
    const ulong job = grid.first_batch * get_local_size(0) + get_global_id(0);
    if (grid.rounds == 0 || job >= geometry.workers * 2 * BRACKETS)
        return;
    const uint w = job % (2 * BRACKETS);
    const ledger_t ledger = find_ledger(scratch, job / (2 * BRACKETS), &sink, &selection, &geometry);
    const __global bracket_t *bracket = &ledger.brackets[w / 2];
    const count_t taken = taken_in(&ledger, &selection), rank = window_rank(w, taken, table, &selection);
    const count_t below_low = bracket->below_low, up_to_low = bracket->up_to_low;
    /* ABSENT is counted for elements that do not exist too, which may have wrapped the counts. */
    const bool has_end = bracket->bound[1] != ABSENT;
    ulong candidates = 0;
    bool fit = true;
    _Pragma("unroll 8") for (uint region = 0; region < selection.regions; region++) {
        candidates += *region_size(&ledger, w / 2, region);
        fit &= *region_size(&ledger, w / 2, region) <= selection.capacity;
    }
    __global window_t *window = &ledger.windows[w];
    if (taken == 0 || ledger.totals->has_nan) {
        window->source = FOUND;
    } else if (rank < below_low || (has_end && rank >= (count_t)bracket->up_to_high)) {
        window->source = IN_INPUT;
    } else if (bracket->bound[0] == ABSENT || rank < up_to_low || rank - up_to_low >= candidates) {
        window->source = FOUND;
        window->low = bracket->bound[rank >= up_to_low];
    } else if (fit) {
        window->source = w / 2;
        window->rank = rank - up_to_low;
    }
}
