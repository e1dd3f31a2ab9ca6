/* Each work-item takes its elements into a table of its own, with a state for each bin. Tables are then
 * merged in a fixed order. With LOCAL_TABLES they lie in local memory until they are full. */
/* Needs: LOCAL_TABLES, PREFETCHES, UNROLL. */

/* Blocks. Fewer would not cover the time that a state takes to come from the shared cache. */
#define WAITING 16
typedef struct {
    block_t block;
    uint bin[UNROLL];
} waiting_t;

typedef struct {
    __global fold_t *table; /* at the slice's first cell */
    __local uint *words;    /* those of a group's work-items take turns, so each has a bank to itself */
    edges_t edges;
    const bins_t *bins;
    waiting_t *waiting;
    uint turn, whole_blocks;
    ulong expects_objects; /* a constant wherever blocks are taken */
} taker_t;

#define TABLE_WORD(t, bin, w) (t)->words[((bin) * STATE_WORDS + (w)) * (uint)get_local_size(0)]

INLINE void get_state(fold_t *state, const taker_t *t, uint bin)
{
    if (LOCAL_TABLES) {
        EACH_WORD(((uint *)state)[w] = TABLE_WORD(t, bin, w));
    } else {
        load_state(state, t->table + bin * t->bins->bin_step);
    }
}

INLINE void put_state(const fold_t *state, const taker_t *t, uint bin)
{
    if (LOCAL_TABLES) {
        EACH_WORD(TABLE_WORD(t, bin, w) = ((const uint *)state)[w]);
    } else {
        t->table[bin * t->bins->bin_step] = *state;
    }
}

INLINE void take_into(const taker_t *t, uint bin, const block_t *b)
{
    if (bin == NO_BIN)
        return;
    fold_t state;
    get_state(&state, t, bin);
    fold_take(&state, b);
    put_state(&state, t, bin);
}

INLINE void take_singly(const taker_t *t, const uint *bin, const block_t *b)
{
    FOR_ELEMENTS(v) {
        block_t one;
        single_out(&one, b, v);
        take_into(t, bin[v], &one);
    }
}

/* Each of a run's elements would wait for the last one's state, so a run is taken at once. */
INLINE void take_runs(const taker_t *t, const uint *bin, const block_t *b)
{
    _Pragma("unroll 1") for (uint left = (1u << UNROLL) - 1, wanted = bin[0]; left;) {
        block_t part = *b;
        const uint now = wanted;
        UNROLLED for (int v = 0; v < UNROLL; v++) {
            part.chosen[v] = bin[v] == now;
            left &= ~((uint)part.chosen[v] << v);
            wanted = left >> v & 1 ? bin[v] : wanted;
        }
        take_into(t, now, &part);
    }
}

/* A block within one object is taken whole. If tables are too large for a CPU's cache, any other waits for
 * its states to arrive while earlier ones are taken. */
INLINE void taker_take(taker_t *t, const block_t *b)
{
    uint bin[UNROLL];
    if (find_bins(bin, b, t->edges, t->bins)) {
        t->whole_blocks++;
        take_into(t, bin[0], b);
    } else if (t->expects_objects) {
        take_runs(t, bin, b);
    } else if (PREFETCHES) {
        UNROLLED for (int v = 0; v < UNROLL; v++)
            prefetch_line(t->table + (ulong)bin[v] * t->bins->bin_step, 0);
        waiting_t *w = t->waiting + t->turn++ % WAITING;
        take_singly(t, w->bin, &w->block);
        w->block = *b;
        UNROLLED for (int v = 0; v < UNROLL; v++)
            w->bin[v] = bin[v];
    } else {
        take_singly(t, bin, b);
    }
}
