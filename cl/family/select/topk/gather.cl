/* Top-k by a team for each span. It narrows a window until the entries up to its end fit a list, and
 * then gathers and sorts those. Such an entry has the complement of an ordinal for its key. */
/* Needs: INDEX, LAST_INDEX, LISTS_IN_SCRATCH, ORD, UNROLL, VECTOR. */

/* Appends those of the hand's entries that `last` does not beat. */
IN_TEAM void gather_hand(list_t list, __local uint *size, const hand_t *hand, ORD last, ORD last_order,
                         const select_t *s, const geometry_t *g)
{
    marks_t hits = 0;
    UNROLLED for (int v = 0; v < UNROLL; v++)
        mark(&hits, v, CONVERT(V(int), hand->ord[v] <= last));
    if (last_order != ABSENT) {
        marks_t late = 0;
        UNROLLED for (int v = 0; v < UNROLL; v++)
            mark(&late, v, CONVERT(V(int), (hand->ord[v] == last) & (orders_of(hand, v, g) > last_order)));
        hits &= ~late;
    }
    hits &= hand->in;
    const uint count = popcount(hits);
    /* The size starts with all bits set. Too many come only if the input has changed between passes. */
    uint place = count ? atomic_add(size, count) + 1 : 0;
    if (count == 0 || place + count > s->capacity)
        return;
    UNROLLED for (int v = 0; v < UNROLL; v++) {
        const COMPONENTS_V(ORD) ord = {hand->ord[v]}, order = {orders_of(hand, v, g)};
        UNROLLED for (int j = 0; j < VECTOR; j++)
            if (hits >> (v * VECTOR + j) & 1)
                list[place_of(place++)] = join_words(~ord.at[j], ~order.at[j]);
    }
}

/* Ranks beyond the `held` entries are missing. */
IN_TEAM void store_list(list_t list, uint held, const span_t *span, const team_t *team, const sink_t *sink,
                        const select_t *s, const geometry_t *g)
{
    for (uint rank = team->lane; rank < (span->busy ? s->depth : 0); rank += team->lanes) {
        const entry_t e = rank < held ? list[place_of(rank)] : NO_ENTRY;
        const INDEX order = ~(count_t)order_word(e), index = LAST_INDEX ? span_length(g) - 1 - order : order;
        store_rank(~(ORD)key_word(e), index, rank < held, rank, span, sink, s, g);
    }
}

/* Pads the list and sorts it. Gives the entries that it holds. */
INLINE uint sort_gathered(list_t list, const search_t *search, const team_t *team, const select_t *s)
{
    meet_at_list();
    const uint held = min(search->notes->word[0] + 1, s->capacity);
    if (!ALONE && team->lane == 0)
        atomic_max(search->group_words + 1, held);
    meet();
    const uint fullest = ALONE ? held : search->group_words[1];
    for (uint i = held + team->lane; i < sorted_size(fullest); i += team->lanes)
        list[place_of(i)] = NO_ENTRY;
    meet_at_list();
    sort_lists(list, 1, 0, fullest, team->lane, team->lanes);
    return held;
}

AROUND_TEAM void gather_spans(const team_t team, input_t in, offsets_t offsets, __global uchar *scratch,
                              const sink_t sink, __local ulong2 *room, uint rounds, const select_t s, geometry_t g)
{
    const uint area_bytes = max(tally_bytes(&s), LISTS_IN_SCRATCH ? 0 : (uint)(s.capacity * sizeof(entry_t)));
    FOR_ROUNDS(round, rounds) {
        const span_t span = open_span(worker_of(&team, round), offsets, sink.table, &s, &g);
        search_t search;
        start_search(&search, steps_of(&span, &team, &g), room, area_bytes, &team);
        hold_span(&search, in, &span, &team, sink.table, &g);
#if LISTS_IN_SCRATCH
        /* A group then has one team. */
        list_t list = (list_t)scratch + ((ulong)span.row * max(s.segments, 1l) + span.segment) * s.capacity;
#else
        list_t list = (list_t)search.tally;
#endif
        narrow(&search, 0, s.capacity - min((long)s.capacity, s.depth), in, &span, &team, sink.table, &s, &g);
        const uint stage = search.notes->stage;
        const ORD last = stage == SPLIT ? search.notes->high : search.notes->tie;
        const ORD last_order = stage == SPLIT ? ABSENT : search.notes->high;
        _Pragma("unroll 1") for (number_t step = 0; step < (stage == VOID ? 0 : search.steps); step++) {
            take_step(&search, step, in, &span, &team, sink.table, &g);
            gather_hand(list, search.notes->word, &search.hand, last, last_order, &s, &g);
        }
        store_list(list, sort_gathered(list, &search, &team, &s), &span, &team, &sink, &s, &g);
        meet();
    }
}

__kernel void gather_best(SELECT_PARAMETERS)
{
    const sink_t sink = SINK;
    gather_spans(join_team(get_local_id(0), &grid), INPUTS_OF_KERNEL, OFFSETS, scratch, sink, room, grid.rounds, selection,
                 geometry);
}
