/* Takes blocks into all the counters, and makes a cell's state from them. */
/* Needs: CACHED, EACH_COUNTER, EACH_SLOT, GATHERS_RUNS, PASSES, VECTOR. */

#define DECLARE_RUN(n) term_##n run##n = {0};
#define FIND_TERM(n) const term_##n term##n = term_at_##n(b, v, j);
#define FITS(n) & fits_##n(run##n, term##n)
#define JOIN(n) run##n = join_##n(run##n, term##n);
#define START(n) run##n = term##n;
#define SETTLE(n) settle_##n(run##n, t->board, at, pass);
#define HAND_ON(n) hand_on_##n(board, pass);
#define COLLECT(n) state->slot##n = from_counters_##n(&board, cell);

/* `bin` counts from the first of the group's window. */
INLINE spots_t find_spots(uint bin, const taker_t *t)
{
    const uint cell = cell_of(t->slice, t->board->first_bin + bin, t->board->bins);
    const spots_t direct = {cell, bin * t->board->bins->bin_bytes + t->near};
    return CACHED ? claim_entry(t->board, cell) : direct;
}

#define SETTLE_RUN(bin)                          \
    if ((bin) < t->window) {                     \
        const spots_t at = find_spots(bin, t);   \
        EACH_COUNTER(SETTLE)                     \
    }

/* Neighbours often have the same label. If each went to its counters alone, the atomics of a subgroup would
 * queue for one address. Plain counts of a histogram are quicker that way all the same, and with no branch:
 * what has no bin is counted in a spare one. */
INLINE void take_in_pass(taker_t *t, const block_t *b, uint pass)
{
    EACH_COUNTER(DECLARE_RUN)
    uint last = NO_BIN;
    FOR_VECTORS(v, b) {
        UNROLLED for (int j = 0; j < VECTOR; j++) {
            const uint bin = any_bin_at(b, v, j, t->edges, t->board->bins) - t->board->first_bin;
            EACH_COUNTER(FIND_TERM)
            const bool is_first = v == 0 && j == 0;
            if (GATHERS_RUNS && !is_first && ((bin == last) EACH_COUNTER(FITS))) {
                EACH_COUNTER(JOIN)
                continue;
            }
            if (GATHERS_RUNS && !is_first)
                SETTLE_RUN(last)
            EACH_COUNTER(START)
            last = bin;
            if (!GATHERS_RUNS) {
                const spots_t at = find_spots(min(bin, t->spare), t);
                EACH_COUNTER(SETTLE)
            }
        }
    }
    if (GATHERS_RUNS)
        SETTLE_RUN(last)
}

/* Later passes have no need of most counters' terms. */
INLINE void taker_take(taker_t *t, const block_t *b)
{
    if (PASSES == 1 || t->board->bins->step == 0)
        take_in_pass(t, b, 0);
    else
        take_in_pass(t, b, max(t->board->bins->step, 1u));
}

INLINE void hand_on(const board_t *board)
{
    const uint pass = PASSES > 1 ? board->bins->step : 0;
    EACH_COUNTER(HAND_ON)
}

INLINE void collect(fold_t *state, uint cell, const __global uchar *scratch, const bins_t *bins)
{
    const board_t board = {(__global uint *)scratch, .bins = bins};
    EACH_SLOT(COLLECT)
}
