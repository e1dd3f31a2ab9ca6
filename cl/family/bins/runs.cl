/* The first step of sorting by cell. A work-item reduces each run of equal bins in its block. The
 * run's last element gets its cell and its state, and all other elements get NO_BIN. */
/* Needs: LIST, UNROLL. */

/* The areas of scratch, after a state for each cell. The elements' cells share that of the second list.
 * No parameter is read at a computed offset: see core/parameters.cl. */
#define RUN_STATES AREA(fold_t, 0)
#define LIST(number) ((__global uint2 *)(AREA(uchar, 1) + (number) % 2 * (bins.area_at[2] - bins.area_at[1])))
#define RUN_CELLS AREA(uint, 2)

typedef struct {
    __global uint *cells;
    __global fold_t *states; /* those of neighbouring work-items are neighbours */
    number_t slice;
    const edges_t *edges;
    const bins_t *bins;
} taker_t;

INLINE void taker_take(taker_t *t, const block_t *b)
{
    uint bin[UNROLL + 1];
    const bool is_one_run = find_bins(bin, b, t->edges, t->bins);
    bin[UNROLL] = NO_BIN;
    UNROLLED for (int v = 0; v < UNROLL; v++)
        bin[v] = known_bin(bin[v], t->bins);
    UNROLLED for (int v = 0; v < UNROLL; v++)
        t->cells[v] = bin[v] == NO_BIN || bin[v] == bin[v + 1] ? NO_BIN : cell_of(t->slice, bin[v], t->bins);
    fold_t state = fold_identity();
    if (is_one_run && bin[0] != NO_BIN) {
        fold_take(&state, b);
        t->states[(UNROLL - 1) * t->bins->jobs] = state;
        return;
    }
    FOR_ELEMENTS(v) {
        if (bin[v] == NO_BIN)
            continue;
        block_t one;
        single_out(&one, b, v);
        fold_take(&state, &one);
        if (bin[v] == bin[v + 1])
            continue;
        t->states[v * t->bins->jobs] = state;
        state = fold_identity();
    }
}
