/* Takes blocks into all the counters, and makes a cell's state from them. */
/* Needs: CACHED, EACH_COUNTER, EACH_SLOT, GATHERS_RUNS, PASSES, VECTOR, WINDOWS. */

#define DECLARE_PENDING(n) pending_##n of##n;
#define FITS(n) & fits_element_##n(&pending.of##n, b, v, j)
#define GATHER(n) gather_element_##n(&pending.of##n, b, v, j);
#define SETTLE(n) settle_##n(&pending->of##n, t->board, at, pass_of(t->board->bins));
#define HAND_ON(n) hand_on_##n(board, pass_of(board->bins));
#define COLLECT(n) state->slot##n = from_counters_##n(&board, cell);

typedef struct {
    EACH_COUNTER(DECLARE_PENDING)
} pending_t;

INLINE uint pass_of(const bins_t *bins) { return PASSES > 1 ? bins->step : 0; }

/* `bin` counts from the first of the group's window. */
INLINE void settle(pending_t *pending, uint bin, const taker_t *t)
{
    const uint cell = cell_of(t->slice, t->board->first_bin + bin, t->board->bins);
    const spots_t direct = {cell, bin * t->near_step + t->near};
    const spots_t at = CACHED ? claim_entry(t->board, cell) : direct;
    EACH_COUNTER(SETTLE)
}

/* Neighbours often have the same label. If each went to its counters alone, the atomics of a subgroup would
 * queue for one address. Plain counts of a histogram are quicker that way all the same. */
INLINE void taker_take(taker_t *t, const block_t *b)
{
    pending_t pending = {0};
    uint last = NO_BIN;
    FOR_VECTORS(v, b) {
        UNROLLED for (int j = 0; j < VECTOR; j++) {
            const uint bin = bin_at(b, v, j, t->edges, t->board->bins) - (WINDOWS ? t->board->first_bin : 0);
            if (WINDOWS ? bin >= t->window : bin == NO_BIN)
                continue;
            if (GATHERS_RUNS && last != NO_BIN && !((bin == last) EACH_COUNTER(FITS)))
                settle(&pending, last, t);
            EACH_COUNTER(GATHER)
            last = bin;
            if (!GATHERS_RUNS)
                settle(&pending, bin, t);
        }
    }
    if (GATHERS_RUNS && last != NO_BIN)
        settle(&pending, last, t);
}

INLINE void hand_on(const board_t *board)
{
    EACH_COUNTER(HAND_ON)
}

INLINE void collect(fold_t *state, uint cell, const __global uchar *scratch, const bins_t *bins)
{
    const board_t board = {(__global uint *)scratch, .far_pitch = bins->board};
    EACH_SLOT(COLLECT)
}
