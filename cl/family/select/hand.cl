/* A hand is a block of ordinals: what one lane holds of a span in one step. */
/* Needs: COLUMNS, INDEX, MASKS, ONE_RUN, ON_CPU, ORD, RANKS_ENTRIES, READS_ALONE, ROWS, UNROLL,
 * VECTOR. */

#define HAND (UNROLL * VECTOR)

#if HAND <= 32
typedef uint marks_t;
#else
typedef ulong marks_t;
#endif

typedef struct {
    V(ORD) ord[UNROLL];
    int vectors; /* that may have elements; the others are all ABSENT */
#if RANKS_ENTRIES
    marks_t in; /* a bit for each element that takes part */
    INDEX index, vector_weight;
#endif
} hand_t;

INLINE ORD ord_at(const hand_t *hand, int i)
{
    const COMPONENTS_V(ORD) x = {hand->ord[i / VECTOR]};
    return x.at[i % VECTOR];
}

/* With many runs, a team is cut into parts that each take a tile in every step. */
INLINE uint parts_log2(const team_t *team, const geometry_t *g)
{
    return ONE_RUN || READS_ALONE ? 0 : 31 - clz(team->lanes) - g->run_lanes_log2;
}

INLINE number_t steps_of(const span_t *span, const team_t *team, const geometry_t *g)
{
    const uint log2 = parts_log2(team, g);
    return span->busy ? ((number_t)g->tiles + (1u << log2) - 1) >> log2 : 0;
}

/* Sets the bits of a vector's components. On a GPU each then takes one instruction. */
INLINE void mark(marks_t *marks, int v, V(int) set)
{
#if ON_CPU && COLUMNS == 1
    *marks |= (marks_t)across_either(PICK_V(int, set, component_bits(), 0)) << (v * VECTOR);
#else
    const COMPONENTS_V(int) is = {set};
    UNROLLED for (int j = 0; j < VECTOR; j++)
        if (is.at[j])
            *marks |= (marks_t)1 << (v * VECTOR + j);
#endif
}

INLINE void mark_vector(hand_t *hand, int v, V(int) in)
{
#if RANKS_ENTRIES && MASKS
    mark(&hand->in, v, in);
#endif
}

/* Reads the vectors from `first` on one at a time, since they are cut short or lie at the view's end. */
INLINE void read_edges(hand_t *hand, census_t *census, int first, input_t in, const cursor_t *c, const geometry_t *g)
{
    _Pragma("unroll 1") for (int v = first; v < hand->vectors; v++) {
        block_t b;
        read_edge(&b, in, c, c->row + v * c->spacing, 0, g->run_length, g);
        const V(ORD) ord = ords_of(b.x[0], chosen(&b, 0), LEAVES_OUT, census);
        mark_vector(hand, v, chosen(&b, 0));
        UNROLLED for (int u = 0; u < UNROLL; u++)
            hand->ord[u] = u == v ? ord : hand->ord[u];
    }
}

IN_TEAM void read_hand(hand_t *hand, census_t *census, input_t in, const span_t *span, number_t step,
                       const team_t *team, table_t table, const geometry_t *g)
{
    const uint parts = parts_log2(team, g), lanes_log2 = READS_ALONE ? 0 : g->run_lanes_log2;
    const number_t number = (step << parts) + (team->lane >> lanes_log2);
    const bool exists = ONE_RUN || number < (number_t)g->tiles;
    const cursor_t c = find_block(span->input, find_tile(exists ? number : 0, g, table),
                                  team->lane & ((1u << lanes_log2) - 1), g);
    /* A test for c.vectors > 0 would make this a clamp from 0 to UNROLL. NVIDIA's assembler for Hopper
     * fuses that with the test for UNROLL below, and gets the outcome wrong. */
    const int whole = exists && can_read(&c, c.vectors, g) ? c.vectors : 0;
    hand->vectors = exists ? c.vectors + (c.tail > 0) : 0;
#if RANKS_ENTRIES
    const int count = c.vectors * VECTOR + c.tail;
    hand->in = MASKS || count == 0 ? 0 : ~(marks_t)0 >> (8 * (int)sizeof(marks_t) - count);
    hand->index = index_at(&c, c.row, g);
    hand->vector_weight = (count_t)g->run_weight * c.spacing;
#endif
    if (whole) {
        block_t b;
        read_block(&b, in, &c, whole, g);
        UNROLLED for (int v = 0; v < UNROLL; v++) {
            /* A missing vector repeats the first, which matters only if it is counted. */
            const V(int) wanted = !LEAVES_OUT || v == 0 || v < whole ? chosen(&b, v) : (V(int))0;
            hand->ord[v] = ords_of(b.x[v], wanted, LEAVES_OUT, census);
            mark_vector(hand, v, wanted);
        }
    } else {
        UNROLLED for (int v = 0; v < UNROLL; v++)
            hand->ord[v] = ABSENT;
    }
    if (whole == UNROLL)
        return;
    UNROLLED for (int v = 0; v < UNROLL; v++)
        hand->ord[v] = v < whole ? hand->ord[v] : ABSENT;
    if (ROWS > 1 || COLUMNS > 1)
        read_edges(hand, census, whole, in, &c, g);
}
