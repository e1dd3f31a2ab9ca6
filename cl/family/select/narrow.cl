/* A team narrows a window round one rank of its span, a digit in each pass. It stops once the window
 * ends at that rank, or at most `slack` ranks later: comparing with its last ordinal then splits the
 * span there. If it HOLDS its span, it reads that once, into registers.
 *
 * A file before this one defines first_rank(), which says what rank is wanted. If SAMPLES is set, it
 * also defines read_sample(). */
/* Needs: HOLDS, LAST_INDEX, LOW_BIT, ORD, RANKS_ENTRIES, SAMPLES, UNROLL, VECTOR. */

#define BY_VALUE 0
#define BY_INDEX 1       /* top-k: among the elements that equal `tie` */
#define SPLIT 2
#define SPLIT_BY_INDEX 3
#define TIED 4           /* the window is one ordinal, which the next rank has too */
#define VOID 5           /* nothing takes part, or NaN spreads */

/* What a team's lanes tell each other. Lane 0 keeps the window. */
typedef struct {
    ORD low, high, tie;
    count_t rank, taken; /* within the window; in the span */
    uint stage, has_nan;
    uint word[4]; /* for the caller: all bits are set once a window is found */
} notes_t;

typedef struct {
    hand_t hand;
    census_t census;
    __local notes_t *notes;
    __local count_t *tally;
    __local uint *group_words; /* the first is the last pass that has left a team unfinished */
    number_t steps;
    const __global ORD *sample;
} search_t;

/* A team has `area_bytes` for its tally, or for what takes the tally's place. */
INLINE void start_search(search_t *search, number_t steps, __local ulong2 *room, uint area_bytes, const team_t *team)
{
    __local uchar *mine = (__local uchar *)room + GROUP_NOTES_BYTES + team->number * SEARCH_BYTES(area_bytes);
    search->notes = (__local notes_t *)mine;
    search->tally = (__local count_t *)(mine + TEAM_NOTES_BYTES);
    search->group_words = (__local uint *)room;
    search->steps = HOLDS ? steps > 0 : steps;
    start_census(&search->census);
}

INLINE uint tally_bytes(const select_t *s)
{
    return TALLY_COUNTS(s->digit_bits) * sizeof(count_t);
}

INLINE void hold_span(search_t *search, input_t in, const span_t *span, const team_t *team, table_t table,
                      const geometry_t *g)
{
    if (HOLDS)
        read_hand(&search->hand, &search->census, in, span, 0, team, table, g);
}

INLINE void take_step(search_t *search, number_t step, input_t in, const span_t *span, const team_t *team,
                      table_t table, const geometry_t *g)
{
#if SAMPLES
    read_sample(&search->hand, &search->census, search->sample, step, team);
#elif !HOLDS
    read_hand(&search->hand, &search->census, in, span, step, team, table, g);
#endif
}

#if RANKS_ENTRIES
/* Of equal elements, those of lower order win. */
INLINE V(ORD) orders_of(const hand_t *hand, int v, const geometry_t *g)
{
    const V(ORD) index = (ORD)hand->index + v * (ORD)hand->vector_weight +
                         CONVERT(V(ORD), component_rows()) * (ORD)g->run_weight;
    return LAST_INDEX ? (ORD)span_length(g) - 1 - index : index;
}

IN_TEAM void count_ties(const hand_t *hand, ORD tie, const digit_t *digit, const bins_t *to, const geometry_t *g)
{
    UNROLLED for (int v = 0; v < UNROLL; v++) {
        const V(int) in = ((int)(hand->in >> (v * VECTOR)) & component_bits()) != 0;
        const V(ORD) order = PICK_V(ORD, hand->ord[v] == tie, orders_of(hand, v, g), ABSENT);
        count_vector(PICK_V(ORD, in, order, ABSENT), digit, to);
    }
}
#endif

INLINE digit_t digit_of(const __local notes_t *notes, const select_t *s)
{
    return next_digit(notes->low, popcount(notes->high - notes->low), notes->stage == BY_INDEX ? 0 : LOW_BIT, s);
}

INLINE void count_window(search_t *search, input_t in, const span_t *span, const team_t *team,
                         table_t table, const select_t *s, const geometry_t *g)
{
    const uint stage = search->notes->stage;
    const bins_t bins = bins_at(search->tally, 1, team);
    const digit_t digit = digit_of(search->notes, s);
    if (!HOLDS)
        start_census(&search->census);
    _Pragma("unroll 1") for (number_t step = 0; step < (stage < SPLIT ? search->steps : 0); step++) {
        take_step(search, step, in, span, team, table, g);
#if RANKS_ENTRIES
        if (stage == BY_INDEX)
            count_ties(&search->hand, search->notes->tie, &digit, &bins, g);
        else
#endif
            count_hand(&search->hand, &digit, &bins);
    }
}

IN_TEAM void share_census(const census_t *census, bool counts, __local notes_t *notes)
{
    if (counts)
        add_local(&notes->taken, across_total(census->taken));
    if (has_nan(census))
        atomic_or(&notes->has_nan, 1);
}

/* Moves the window into the bin that holds its rank. */
INLINE void close_in(__local notes_t *notes, const __local count_t *tally, count_t slack, const select_t *s,
                     const geometry_t *g)
{
    const digit_t digit = digit_of(notes, s);
    count_t rank = notes->rank;
    const uint bin = find_bin(tally, &rank, s);
    const ORD low = (digit.first + bin) << digit.shift;
    notes->rank = rank;
    notes->low = low;
    notes->high = low + (((ORD)1 << digit.shift) - 1);
    if (tally[bin] - rank - 1 <= slack || (notes->stage == BY_INDEX && digit.shift == 0)) {
        notes->stage += SPLIT;
    } else if (notes->stage == BY_VALUE && digit.shift == LOW_BIT) {
        notes->stage = RANKS_ENTRIES ? BY_INDEX : TIED;
        notes->tie = low;
        notes->low = 0;
        notes->high = ABSENT >> clz((ORD)(span_length(g) - 1) | 1);
    }
}

/* Leaves the window in the notes. The whole group calls it, after a barrier if it has used them. */
INLINE void narrow(search_t *search, uint number, count_t slack, input_t in, const span_t *span,
                   const team_t *team, table_t table, const select_t *s, const geometry_t *g)
{
    __local notes_t *notes = search->notes;
    const bool counts = LEAVES_OUT || SAMPLES;
    if (team->lane == 0) {
        notes->low = notes->tie = 0;
        notes->high = ABSENT;
        notes->taken = counts || !span->busy ? 0 : span_length(g);
        notes->stage = BY_VALUE;
        notes->has_nan = false;
        UNROLLED for (int i = 0; i < 4; i++)
            notes->word[i] = UINT_MAX;
        if (!ALONE && team->number == 0)
            search->group_words[0] = search->group_words[1] = 0;
    }
    uint pass = 0;
    do {
        const bool is_first = ++pass == 1;
        clear_counts(search->tally, TALLY_COUNTS(s->digit_bits), team);
        meet();
        count_window(search, in, span, team, table, s, g);
        if (is_first)
            share_census(&search->census, counts, notes);
        sum_tally(search->tally, team, s);
        if (team->lane == 0) {
            if (is_first && (notes->taken == 0 || notes->has_nan))
                notes->stage = VOID;
            else if (is_first)
                notes->rank = first_rank(notes->taken, number, table, s);
            if (notes->stage < SPLIT)
                close_in(notes, search->tally, slack, s, g);
            if (!ALONE && notes->stage < SPLIT)
                atomic_xchg(search->group_words, pass);
        }
        meet();
    } while (ALONE ? notes->stage < SPLIT : search->group_words[0] == pass);
}
