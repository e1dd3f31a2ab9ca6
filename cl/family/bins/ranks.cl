/* Quantiles in bins. Each cell has a search for every rank that its q need, which learns one more digit of that
 * rank's ordinal in each pass over the input. A pass counts the next digits of the elements that have the
 * digits known so far. Neighbouring searches that know the same share their counts.
 *
 * The board has a place for each digit of each search, and then one for each cell's NaN. `step` is the pass. */
/* Needs: ORD, SKIP_NAN, VALUE, VALUES. */

#define SEARCHES_PER_Q (1 + INTERPOLATES)
#define KNOWN AREA(ulong, 0) /* of each search: its digits so far, */
#define RANKS AREA(ulong, 1) /* and its rank among the elements that have them */
#define SIZES AREA(ulong, 2) /* of each cell, or 0 if it has no result */

INLINE uint searches_of(const bins_t *bins) { return bins->q_count * SEARCHES_PER_Q; }

/* The bits below the pass's digit. */
INLINE uint bits_below(const bins_t *bins) { return ORD_BITS - (bins->step + 1) * bins->digit_bits; }

INLINE uint place_of_nan(uint cell, const bins_t *bins) { return bins->board - bins->cells + cell; }

INLINE void count_place(const board_t *board, uint place, uint count)
{
    add_count(board, COUNTER_OF(0), claim_entry(board, place), count);
}

INLINE void count_element(const taker_t *t, uint cell, ORD ord, bool is_nan)
{
    const bins_t bins = *t->board->bins;
    __global uchar *scratch = (__global uchar *)t->board->far;
    const uint searches = searches_of(&bins), digit = ord >> bits_below(&bins) & ((1u << bins.digit_bits) - 1);
    const ORD before = ord >> bits_below(&bins) >> bins.digit_bits;
    uint search = cell * searches;
    /* Searches that know the same need not be neighbours, since q may come in any order. */
    bool follows = false;
    _Pragma("unroll 1") for (uint left = bins.step && !is_nan ? searches : 1; left > 0; left--, search++) {
        const bool matches = bins.step == 0 || (!is_nan && KNOWN[search] == before);
        if (matches && !follows)
            count_place(t->board, is_nan ? place_of_nan(cell, &bins) : search << bins.digit_bits | digit, 1);
        follows = matches;
    }
}

INLINE void taker_take(taker_t *t, const block_t *b)
{
    FOR_VECTORS(v, b) {
        census_t unused;
        start_census(&unused);
        const COMPONENTS_V(VALUE) x = {b->VALUES[v]};
        const COMPONENTS_V(ORD) ord = {ords_of(x.all, chosen(b, v), false, &unused)};
        EACH_IN_VECTOR(j) {
            const uint bin = bin_at(b, v, j, t->edges, t->board->bins);
            if (bin != NO_BIN && !(SKIP_NAN && IS_NAN(x.at[j])))
                count_element(t, cell_of(t->slice, bin, t->board->bins), ord.at[j], IS_NAN(x.at[j]));
        }
    }
}

INLINE void hand_on(const board_t *board)
{
    hand_on_sums(board, COUNTER_OF(0));
}

INLINE position_t position_in(ulong size, uint number, table_t table, const bins_t *bins)
{
    select_t s = {0};
    s.q_at = bins->q_at;
    return position_of(size, number, table, &s);
}

/* Ends a pass. */
__kernel void choose_digits(BINS_PARAMETERS)
{
    const bins_t copy = bins;
    const board_t board = view_board(scratch, (__local uint *)room, &copy);
    const uint searches = searches_of(&copy), digits = 1u << bins.digit_bits;
    FOR_JOBS(cell, bins.cells) {
        uint counts_at = (uint)cell * searches << bins.digit_bits;
        if (bins.step == 0) {
            ulong size = 0;
            for (uint digit = 0; digit < digits; digit++)
                size += read_sum(&board, COUNTER_OF(0), counts_at + digit);
            SIZES[cell] = read_sum(&board, COUNTER_OF(0), place_of_nan(cell, &copy)) ? 0 : size;
        }
        const ulong size = SIZES[cell];
        ulong known_before = 0;
        for (uint i = 0, search = cell * searches; i < searches; i++, search++) {
            const position_t at = position_in(size, i / SEARCHES_PER_Q, table, &copy);
            const ulong known = bins.step ? KNOWN[search] : 0;
            ulong rank = bins.step ? RANKS[search] : at.rank + (i % SEARCHES_PER_Q && at.fraction);
            counts_at = i > 0 && known != known_before ? search << bins.digit_bits : counts_at;
            known_before = known;
            uint digit = 0;
            for (ulong count; size && digit + 1 < digits && (count = read_sum(&board, COUNTER_OF(0), counts_at + digit)) <= rank; digit++)
                rank -= count;
            KNOWN[search] = known << bins.digit_bits | digit;
            RANKS[search] = rank;
        }
    }
}

/* `step` is the last pass. */
__kernel void write_quantiles(BINS_PARAMETERS)
{
    const sink_t sink = SINK;
    const geometry_t g = geometry;
    const bins_t copy = bins;
    FOR_JOBS(job, (ulong)bins.cells * bins.q_count) {
        const uint place = (uint)job / bins.q_count, number = (uint)job % bins.q_count;
        const uint slice = place / bins.count, bin = place % bins.count;
        const uint cell = cell_of(number_of_slice(slice, &sink, &g), bin, &copy);
        const __global ulong *known = KNOWN + (cell * bins.q_count + number) * SEARCHES_PER_Q;
        const position_t at = position_in(SIZES[cell], number, table, &copy);
        const ORD a = known[0] << bits_below(&copy), b = known[SEARCHES_PER_Q - 1] << bits_below(&copy);
        store_0(result_at(&at, a, b, SIZES[cell] == 0), &sink, slice, bin * bins.bin_stride[0] + number * bins.q_stride, &g);
    }
}
