/* On a CPU, a work-item copies a span's ordinals to scratch, and then finds a rank's bits one at a
 * time, by counting the ordinals below a pivot. That has no branches and fills the vector units, whether
 * a vector lies along one span or across several. */
/* Needs: LOW_BIT, ORD, UNROLL, VECTOR. */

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
