/* Quantiles by a team for each span. For each q it narrows a window, and then finds the elements on
 * both sides of the split. */
/* Needs: ORD, UNROLL. */

DEFINE_ACROSS(across_lowest, ORD, SMALLER)

/* Gives every lane the team's least of both gaps. */
INLINE void share_gaps(ORD *gap, __local uint *words)
{
    if (ALONE)
        return;
    UNROLLED for (int i = 0; i < 2; i++)
        offer_least(words + 2 * i, gap[i]);
    meet();
    UNROLLED for (int i = 0; i < 2; i++)
        gap[i] = take_least(words + 2 * i, gap[i]);
}

/* Finds how far the nearest ordinals lie below the `edge` and above it. Those on the other side wrap
 * round to be further than any of these. */
IN_TEAM void measure_gaps(ORD *gap, const hand_t *hand, ORD edge)
{
    V(ORD) below = gap[0], above = gap[1];
    UNROLLED for (int v = 0; v < UNROLL; v++) {
        if (!IS_COUNTED(hand, v))
            continue;
        below = min(below, edge - hand->ord[v]);
        above = min(above, hand->ord[v] - (edge + 1));
    }
    gap[0] = across_lowest(below);
    gap[1] = across_lowest(above);
}

AROUND_TEAM void narrow_spans(const team_t team, input_t in, offsets_t offsets, const sink_t sink, __local ulong2 *room,
                              uint rounds, const select_t s, geometry_t g)
{
    FOR_ROUNDS(round, rounds) {
        const span_t span = open_span(worker_of(&team, round), offsets, sink.table, &s, &g);
        search_t search;
        start_search(&search, steps_of(&span, &team, &g), room, tally_bytes(&s), &team);
        hold_span(&search, in, &span, &team, sink.table, &g);
        _Pragma("unroll 1") for (uint number = 0; number < (ALONE && !span.busy ? 0 : s.depth); number++) {
            narrow(&search, number, 0, in, &span, &team, sink.table, &s, &g);
            const uint stage = search.notes->stage;
            const ORD edge = search.notes->high;
            ORD gap[2] = {ABSENT, ABSENT};
            _Pragma("unroll 1") for (number_t step = 0; step < (stage == SPLIT ? search.steps : 0); step++) {
                take_step(&search, step, in, &span, &team, sink.table, &g);
                measure_gaps(gap, &search.hand, edge);
            }
            share_gaps(gap, search.notes->word);
            if (team.lane == 0 && span.busy) {
                const position_t at = position_of(search.notes->taken, number, sink.table, &s);
                const ORD a = stage == SPLIT ? edge - gap[0] : search.notes->tie, b = stage == SPLIT ? edge + 1 + gap[1] : a;
                store_quantile(result_at(&at, a, b, stage == VOID), &span, number, &sink, &s, &g);
            }
            meet();
        }
    }
}

__kernel void narrow_slices(SELECT_PARAMETERS)
{
    const sink_t sink = SINK;
    narrow_spans(join_team(get_local_id(0), &grid), INPUTS_OF_KERNEL, OFFSETS, sink, room, grid.rounds, selection, geometry);
}
