/* Quantiles on a CPU, of spans that fit its cache. A work-item copies a span's ordinals to scratch,
 * and then finds a rank's bits one at a time, by counting the ordinals below a pivot. That has no
 * branches and fills the vector units, whether a vector lies along one span or across several. */
/* Needs: INDEX, LOW_BIT, ORD, RESULT, UNROLL, VECTOR, WIDTH. */

/* The copy's ordinals have their top bit flipped, since x86 compares only signed vectors. */
#define FLIPPED SIGNED(ORD)
typedef V(FLIPPED) flipped_v;
typedef W(FLIPPED) flipped_w;

DEFINE_SPREAD(spread_flipped, FLIPPED)
DEFINE_ACROSS(across_count, FLIPPED, ADD)
DEFINE_ACROSS(across_most, FLIPPED, LARGER)
DEFINE_ACROSS(across_fewest, FLIPPED, SMALLER)

/* Gives the number of vectors, which it makes a multiple of 4. */
INLINE uint copy_span(__global flipped_v *copy, census_t *census, input_t in, const span_t *span, const team_t *team,
                      table_t table, const geometry_t *g)
{
    uint vectors = 0;
    start_census(census);
    for (number_t step = 0; step < steps_of(span, team, g); step++) {
        hand_t hand;
        read_hand(&hand, census, in, span, step, team, table, g);
        UNROLLED for (int v = 0; v < UNROLL; v++)
            copy[vectors + v] = BITCAST(V(FLIPPED), hand.ord[v] ^ ORD_TOP);
        vectors += hand.vectors;
    }
    for (; vectors % 4; vectors++)
        copy[vectors] = HIGHEST(FLIPPED);
    return vectors;
}

INLINE flipped_w count_below(flipped_w pivots, const __global flipped_v *copy, uint vectors)
{
    const flipped_v pivot = spread_flipped(pivots);
    flipped_v even = 0, odd = 0;
    for (const __global flipped_v *x = copy; x < copy + vectors; x += 4) {
        even += (x[0] < pivot) + (x[2] < pivot);
        odd += (x[1] < pivot) + (x[3] < pivot);
    }
    /* A comparison of vectors gives -1. */
    return across_count(VECTOR > 1 ? -(even + odd) : even + odd);
}

/* Finds the ordinals of each rank and the next. Unless a pivot splits those two, they are equal. */
INLINE void bisect(flipped_w *a, flipped_w *b, flipped_w rank, const __global flipped_v *copy, uint vectors)
{
    W(ORD) low = 0;
    flipped_w split = 0;
    for (int bit = ORD_BITS - 1; bit >= LOW_BIT && any_output(MASK(split == 0)); bit--) {
        const W(ORD) pivot = low | (ORD)1 << bit;
        const flipped_w below = count_below(BITCAST(W(FLIPPED), pivot ^ ORD_TOP), copy, vectors);
        low = PICK_W(ORD, (below <= rank + 1) & (split == 0), pivot, low);
        split |= below == rank + 1;
    }
    const flipped_w edges = BITCAST(W(FLIPPED), low ^ ORD_TOP);
    const flipped_v edge = spread_flipped(edges);
    flipped_v most = LOWEST(FLIPPED), fewest = HIGHEST(FLIPPED);
    for (const __global flipped_v *x = copy; x < copy + vectors; x++) {
        most = max(most, *x < edge ? *x : (flipped_v)LOWEST(FLIPPED));
        fewest = min(fewest, *x < edge ? (flipped_v)HIGHEST(FLIPPED) : *x);
    }
    *a = split != 0 ? across_most(most) : edges;
    *b = split != 0 ? across_fewest(fewest) : edges;
}

INLINE W(RESULT) find_quantile(uint number, const __global flipped_v *copy, uint vectors, const census_t *census,
                               table_t table, const select_t *s, const geometry_t *g)
{
    const COMPONENTS_W(INDEX) taken = {LEAVES_OUT ? across_total(census->taken) : (index_w)span_length(g)};
    const COMPONENTS_W(int) spoilt = {has_nan(census)};
    position_t at[LEAVES_OUT ? WIDTH : 1];
    COMPONENTS_W(FLIPPED) rank, a, b;
    for (int c = 0; c < WIDTH; c++) {
        if (LEAVES_OUT || c == 0)
            at[c * LEAVES_OUT] = position_of(taken.at[c], number, table, s);
        rank.at[c] = at[c * LEAVES_OUT].rank;
    }
    bisect(&a.all, &b.all, rank.all, copy, vectors);
    COMPONENTS_W(RESULT) result;
    for (int c = 0; c < WIDTH; c++)
        result.at[c] = result_at(&at[c * LEAVES_OUT], a.at[c] ^ ORD_TOP, b.at[c] ^ ORD_TOP,
                                 taken.at[c] == 0 || spoilt.at[c]);
    return result.all;
}

OUTLINE void bisect_spans(const team_t team, __global flipped_v *copy, input_t in, offsets_t offsets, const sink_t sink,
                          uint rounds, const select_t s, geometry_t g)
{
    const number_t jobs = g.workers * jobs_in_row(&s, &g);
    for (uint round = 0; round < rounds && worker_of(&team, round) < jobs; round++) {
        const span_t span = open_span(worker_of(&team, round), offsets, sink.table, &s, &g);
        census_t census;
        const uint vectors = copy_span(copy, &census, in, &span, &team, sink.table, &g);
        for (uint number = 0; span.busy && number < s.depth; number++)
            store_quantile(find_quantile(number, copy, vectors, &census, sink.table, &s, &g), &span, number, &sink, &s, &g);
    }
}

/* A group is one work-item. */
__kernel void bisect_slices(SELECT_PARAMETERS)
{
    const sink_t sink = SINK;
    __global flipped_v *copy = (__global flipped_v *)scratch + (grid.first_batch + get_group_id(0)) * selection.capacity;
    bisect_spans(join_team(0, &grid), copy, INPUTS_OF_KERNEL, OFFSETS, sink, grid.rounds, selection, geometry);
}
