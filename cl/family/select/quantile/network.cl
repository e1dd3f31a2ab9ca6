/* Quantiles of short slices on a GPU. A work-item sorts a slice in registers, by a network that has
 * no branches. EACH_PAIR lists its comparisons, for NETWORK places. A tile is one element. */
/* Needs: EACH_PAIR, NETWORK, ORD, TRAY, VALUE. */

/* Gives ABSENT unless the element `exists`, but reads it anyway, so that the loads need no branches. */
INLINE ORD read_ord(input_t in, place_t input, number_t element, bool exists, census_t *census, table_t table,
                    const geometry_t *g)
{
    const cursor_t c = find_block(input, find_tile(element, g, table), 0, g);
    VALUE x = 0;
    const bool chosen = read_element(&x, in, &c, c.row, g);
    return ords_of(x, exists && chosen, LEAVES_OUT, census);
}

#if TRAY

/* Work-items would read their own rows in scattered pieces. So the group reads all its rows in order,
 * into a tray where they lie an odd number of places apart. Each is one run, along one kept axis. */
INLINE count_t read_slice(ORD *ord, input_t in, const span_t *span, __local ulong2 *room, const team_t *team,
                          table_t table, const select_t *s, const geometry_t *g)
{
    __local ORD *tray = (__local ORD *)room;
    const uint length = g->length, apart = length | 1, magic = (1u << 24) / length + 1;
    const number_t first = team->first_worker - team->item;
    census_t census;
    start_census(&census);
    UNROLLED for (uint i = 0; i < NETWORK; i++) {
        const uint number = team->item + min(i, length - 1) * team->teams, row = number * magic >> 24;
        place_t input;
        FOR_PLACES(p)
            input.of[p] = (offset_t)g->source[p].origin +
                          (offset_t)min(first + row, (number_t)g->workers - 1) * (offset_t)g->source[p].kept_stride[0];
        ord[i] = read_ord(in, input, number - row * length, true, &census, table, g);
    }
    UNROLLED for (uint i = 0; i < NETWORK; i++) {
        const uint number = team->item + i * team->teams;
        if (i < length)
            tray[number + (number * magic >> 24) * (apart - length)] = ord[i];
    }
    MEET(CLK_LOCAL_MEM_FENCE);
    count_t taken = 0;
    UNROLLED for (uint i = 0; i < NETWORK; i++) {
        ord[i] = i < length ? tray[team->item * apart + i] : ABSENT;
        taken += ord[i] != ABSENT;
    }
    return taken;
}

#else

INLINE count_t read_slice(ORD *ord, input_t in, const span_t *span, __local ulong2 *room, const team_t *team,
                          table_t table, const select_t *s, const geometry_t *g)
{
    const uint length = g->length;
    census_t census;
    start_census(&census);
    UNROLLED for (uint i = 0; i < NETWORK; i++)
        ord[i] = read_ord(in, span->input, min(i, length - 1), i < length, &census, table, g);
    return census.taken;
}

#endif

#define ORDER(i, j) { const ORD lower = min(ord[i], ord[j]); ord[j] = max(ord[i], ord[j]); ord[i] = lower; }

__kernel void sort_slices(SELECT_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    geometry_t g = geometry;
    const sink_t sink = SINK;
    const team_t team = join_team(get_local_id(0), &grid);
    const span_t span = open_span(team.first_worker, OFFSETS, table, &selection, &g);
    ORD ord[NETWORK];
    const count_t counted = read_slice(ord, INPUTS_OF_KERNEL, &span, room, &team, table, &selection, &g);
    const count_t taken = LEAVES_OUT ? counted : span_length(&g);
    EACH_PAIR(ORDER)
    const bool is_void = taken == 0 || (SPREADS_NAN && ord[0] == NAN_ORD);
    _Pragma("unroll 1") for (uint number = 0; number < (span.busy ? (uint)selection.depth : 0); number++) {
        const position_t at = position_of(taken, number, table, &selection);
        ORD a = ord[0], b = ord[NETWORK > 1];
        UNROLLED for (uint i = 1; i < NETWORK; i++) {
            a = i == (uint)at.rank ? ord[i] : a;
            b = i == (uint)at.rank ? ord[i + (i + 1 < NETWORK)] : b;
        }
        store_quantile(result_at(&at, a, b, is_void), &span, number, &sink, &selection, &g);
    }
}
