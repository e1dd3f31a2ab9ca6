/* The one pass for wide types. It counts the ordinals up to each bound, and keeps those between them as
 * candidates. If they fit, the passes of passes.cl read only these. */
/* Needs: BRACKETS, ORD, UNROLL. */

/* Unless a bound may repeat, only `up_to_low` is counted, and a rank at a bound is a miss. */
typedef struct {
    ORD low, high;
    uint below_low, up_to_low, up_to_high;
    uint may_repeat;
} sieve_t;

INLINE void sift_hand(sieve_t *sieve, const hand_t *hand, __global uint *size, __global ORD *region, const select_t *s)
{
    marks_t up_to_low = 0, below_high = 0;
    UNROLLED for (int v = 0; v < UNROLL; v++) {
        mark(&up_to_low, v, CONVERT(V(int), hand->ord[v] <= sieve->low));
        mark(&below_high, v, CONVERT(V(int), hand->ord[v] < sieve->high));
    }
    sieve->up_to_low += popcount(up_to_low);
    if (sieve->may_repeat) {
        UNROLLED for (int i = 0; i < HAND; i++) {
            sieve->below_low += ord_at(hand, i) < sieve->low;
            sieve->up_to_high += ord_at(hand, i) <= sieve->high;
        }
    }
    /* Compilers make one atomic of a subgroup's, but only if all its work-items take part. */
    keep_marked(hand, below_high & ~up_to_low, size, region, s);
}

/* Steps take the regions in turn, so that sorted data fills them evenly. Splits start at different ones,
 * so that their atomics do not queue. */
__kernel void sift_input(SELECT_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    geometry_t g = geometry;
    const sink_t sink = SINK;
    const team_t team = whole_group(&grid);
    const span_t span = open_span(team.first_worker, scratch, table, &selection, &g);
    const ledger_t ledger = find_ledger(scratch, span.row, &sink, &selection, &g);
    const range_t range = steps_in_split(steps_of(&span, &team, &g), &grid);
    __local count_t *sums = (__local count_t *)room;
    clear_counts(sums, 4 * BRACKETS, &team);
    sieve_t sieves[BRACKETS];
    UNROLLED for (int b = 0; b < BRACKETS; b++) {
        sieves[b].low = ledger.brackets[b].bound[0];
        sieves[b].high = ledger.brackets[b].bound[1];
        sieves[b].may_repeat = ledger.brackets[b].may_repeat[0] | ledger.brackets[b].may_repeat[1];
        sieves[b].below_low = sieves[b].up_to_low = sieves[b].up_to_high = 0;
    }
    census_t census;
    start_census(&census);
    _Pragma("unroll 1") for (number_t step = range.begin; step < range.end; step++) {
        hand_t hand;
        read_hand(&hand, &census, INPUTS_OF_KERNEL, &span, step, &team, table, &g);
        const uint region = (step - range.begin + split_of(&grid)) & (selection.regions - 1);
        UNROLLED for (int b = 0; b < BRACKETS; b++)
            sift_hand(&sieves[b], &hand, region_size(&ledger, b, region),
                      find_region(&ledger, b, region, &selection), &selection);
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
    const bool may_repeat = bracket->may_repeat[0] | bracket->may_repeat[1];
    const count_t up_to_low = bracket->up_to_low, below_low = may_repeat ? bracket->below_low : up_to_low;
    /* ABSENT is counted for elements that do not exist too, which may have wrapped the counts. */
    const bool has_end = bracket->bound[1] != ABSENT;
    ulong candidates = 0;
    bool fit = true;
    _Pragma("unroll 8") for (uint region = 0; region < selection.regions; region++) {
        candidates += *region_size(&ledger, w / 2, region);
        fit &= *region_size(&ledger, w / 2, region) <= selection.capacity;
    }
    const ulong up_to_high = may_repeat ? (count_t)bracket->up_to_high : up_to_low + candidates;
    __global window_t *window = &ledger.windows[w];
    if (taken == 0 || ledger.totals->has_nan) {
        window->source = FOUND;
    } else if (rank < below_low || (has_end && rank >= up_to_high)) {
        window->source = IN_INPUT;
    } else if (bracket->bound[0] == ABSENT || rank < up_to_low || rank - up_to_low >= candidates) {
        window->source = FOUND;
        window->low = bracket->bound[rank >= up_to_low];
    } else if (fit) {
        window->source = w / 2;
        window->rank = rank - up_to_low;
    }
}
