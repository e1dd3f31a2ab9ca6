/* Scatters blocks into a table that is too large for a CPU's cache. An element waits for its state to
 * arrive, while earlier ones are taken. Only what operators read of it is kept meanwhile. */
/* Needs: EACH_TAKEN_ARRAY, INDEX, UNROLL. */

/* Blocks. Fewer would not cover the time that a state takes to come from the shared cache. */
#define WAITING 16

#define LET_WAIT(type, name) w->name[v] = b->name[v];
#define END_WAIT(type, name) one.name[0] = w->name[v];

typedef struct {
    EACH_TAKEN_ARRAY(DECLARE_ARRAY)
    uint bin[UNROLL];
    INDEX index, vector_weight;
} waiting_t;

typedef struct {
    waiting_t waiting[WAITING];
    uint turn;
} scatter_t;

INLINE void start_scatter(scatter_t *s, own_table_t own)
{
    s->turn = 0;
    for (int i = 0; i < WAITING * UNROLL; i++)
        s->waiting[i / UNROLL].bin[i % UNROLL] = NO_BIN;
}

INLINE void end_wait(const waiting_t *w, int v, own_table_t own)
{
    block_t one = {0};
    label_elements(&one, 1);
    EACH_TAKEN_ARRAY(END_WAIT)
    one.index = (UNSIGNED(INDEX))w->index + v * (UNSIGNED(INDEX))w->vector_weight;
    take_into(own, w->bin[v], &one);
}

INLINE void scatter(scatter_t *s, own_table_t own, const uint *bin, const block_t *b)
{
    waiting_t *w = s->waiting + s->turn++ % WAITING;
    FOR_ELEMENTS(v) {
        prefetch_line(own.states, (ulong)(bin[v] * own.step) * sizeof(fold_t));
        end_wait(w, v, own);
    }
    UNROLLED for (int v = 0; v < UNROLL; v++) {
        EACH_TAKEN_ARRAY(LET_WAIT)
        w->bin[v] = bin[v];
    }
    w->index = b->index;
    w->vector_weight = b->vector_weight;
}

INLINE void end_scatter(scatter_t *s, own_table_t own)
{
    _Pragma("unroll 1") for (uint i = 0; i < WAITING * UNROLL; i++)
        end_wait(s->waiting + (s->turn + i / UNROLL) % WAITING, i % UNROLL, own);
}
