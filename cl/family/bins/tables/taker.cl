/* Takes blocks into a work-item's table. */
/* Needs: UNROLL. */

typedef struct {
    own_table_t own;
    scatter_t *scatter;
    const edges_t *edges;
    const bins_t *bins;
    uint whole_blocks;
    uint expects_objects; /* a constant wherever blocks are taken */
} taker_t;

/* Each of a run's elements would wait for the last one's state, so a run is taken at once. */
INLINE void take_runs(own_table_t own, const uint *bin, const block_t *b)
{
    _Pragma("unroll 1") for (uint left = (1u << UNROLL) - 1, wanted = bin[0]; left;) {
        block_t part = *b;
        const uint now = wanted;
        UNROLLED for (int v = 0; v < UNROLL; v++) {
            part.chosen[v] = bin[v] == now;
            left &= ~((uint)part.chosen[v] << v);
            wanted = left >> v & 1 ? bin[v] : wanted;
        }
        take_into(own, now, &part);
    }
}

/* A block within one object is taken whole. */
INLINE void taker_take(taker_t *t, const block_t *b)
{
    uint bin[UNROLL];
    if (find_bins(bin, b, t->edges, t->bins)) {
        t->whole_blocks++;
        take_into(t->own, bin[0], b);
    } else if (t->expects_objects) {
        take_runs(t->own, bin, b);
    } else {
        scatter(t->scatter, t->own, bin, b);
    }
}
