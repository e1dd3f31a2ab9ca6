/* Takes blocks into all the counters, and makes a cell's state from them. */
/* Needs: BINNING, CACHED, EACH_COUNTER, EACH_SLOT, FAR_AT_ONCE, GATHERS_RUNS, PASSES, UNROLL,
 * VECTOR. */

#define DECLARE_RUN(n) term_##n run##n = {0}, held##n = {0}; uint carries##n = 0;
#define FIND_TERM(n) const term_##n term##n = term_at_##n(b, v, j);
#define FITS(n) & fits_##n(run##n, term##n)
#define JOIN(n) run##n = join_##n(run##n, term##n);
#define START(n) run##n = term##n;
#define HOLD(n) held##n = run##n;
#define IS_ORDINARY_run(n) & is_ordinary_##n(run##n)
#define IS_ORDINARY_held(n) & is_ordinary_##n(held##n)
#define SETTLE_run(n) note_carry(&carries##n, settle_##n(run##n, t->board, at, pass), run_bits);
#define SETTLE_held(n) note_carry(&carries##n, settle_##n(held##n, t->board, at, pass), held_bits);
#define OWED(n) | (carries##n | carries##n >> 16) & 0xffff
#define MAKE_GOOD(n) \
    make_good_##n(b, number, left >> number & 1, (carries##n >> number & 1) - (carries##n >> 16 >> number & 1), t->board, at, pass);
#define HAND_ON(n) hand_on_##n(board, pass);
#define COLLECT(n) state->slot##n = from_counters_##n(&board, cell);

/* `bin` counts from the first of the group's window. */
INLINE spots_t find_spots(uint bin, const taker_t *t)
{
    const uint cell = cell_of(t->slice, t->board->first_bin + bin, t->board->bins);
    const spots_t direct = {cell, bin * t->board->bins->bin_bytes + t->near};
    return CACHED ? claim_entry(t->board, cell) : direct;
}

/* A carry is owed by the first element of a run. A block that can have any has at most 16. */
INLINE void note_carry(uint *carries, int carry, uint elements)
{
    if (RARELY(carry))
        *carries |= (elements & -elements) << (carry < 0 ? 16 : 0);
}

#define SETTLE(name)                                                      \
    if (name##_bin < t->window) {                                         \
        const spots_t at = find_spots(name##_bin, t);                     \
        if ((FAR_AT_ONCE || is_near(at)) EACH_COUNTER(IS_ORDINARY_##name)) { \
            EACH_COUNTER(SETTLE_##name)                                   \
        } else {                                                          \
            left |= name##_bits;                                          \
        }                                                                 \
    }

/* Neighbours often have the same label. If each went to its counters alone, the atomics of a subgroup would
 * queue for one address. Plain counts of a histogram are quicker that way all the same, and with no branch:
 * what has no bin is counted in a spare one.
 *
 * With a cache, labels are likely to be those of objects. Some lane of a subgroup then ends a run at nearly
 * every element, but few end two. So one run is held back, and the subgroup settles those together.
 *
 * Each element has its own copy of the usual code. All else is left to one loop at the end, since the copies
 * would not fit in the cache for instructions with it. */
INLINE void take_in_pass(taker_t *t, const block_t *b, uint pass)
{
    EACH_COUNTER(DECLARE_RUN)
    uint bins[UNROLL * VECTOR], run_bin = NO_BIN, held_bin = NO_BIN, run_bits = 0, held_bits = 0, left = 0;
    FOR_VECTORS(v, b) {
        EACH_IN_VECTOR(j) {
            const int number = v * VECTOR + j;
            const uint bin = bins[number] = any_bin_at(b, v, j, t->edges, t->board->bins) - t->board->first_bin;
            if (GATHERS_RUNS && b->is_edge) {
                left |= (uint)(bin < t->window) << number;
                continue;
            }
            EACH_COUNTER(FIND_TERM)
            if (GATHERS_RUNS && number > 0 && ((bin == run_bin) EACH_COUNTER(FITS))) {
                EACH_COUNTER(JOIN)
                run_bits |= 1u << number;
                continue;
            }
            if (GATHERS_RUNS && number > 0 && CACHED) {
                SETTLE(held)
                EACH_COUNTER(HOLD)
                held_bin = run_bin;
                held_bits = run_bits;
            } else if (GATHERS_RUNS && number > 0) {
                SETTLE(run)
            }
            EACH_COUNTER(START)
            run_bin = bin;
            run_bits = 1u << number;
            if (!GATHERS_RUNS && BINNING <= BINNING_OFFSET) {
                const spots_t at = find_spots(min(bin, t->spare), t);
                EACH_COUNTER(SETTLE_run)
            } else if (!GATHERS_RUNS) {
                SETTLE(run)
            }
        }
    }
    if (GATHERS_RUNS && CACHED)
        SETTLE(held)
    if (GATHERS_RUNS)
        SETTLE(run)
    /* Neighbouring lanes keep in step, since their cells may be neighbours too. */
    _Pragma("unroll 1") for (uint owed = left EACH_COUNTER(OWED), number = 0; RARELY(owed); owed >>= 1, number++) {
        if (!(owed & 1))
            continue;
        uint bin = 0;
        FOR_VECTORS(v, b)
            UNROLLED for (int j = 0; j < VECTOR; j++)
                bin = number == v * VECTOR + j ? bins[v * VECTOR + j] : bin;
        const spots_t at = find_spots(bin, t);
        EACH_COUNTER(MAKE_GOOD)
    }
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
