/* Scatters blocks on a CPU by letting their elements wait, while their states come from the shared cache. Only
 * what operators read of them is kept meanwhile.
 *
 * Blocks wait in squares of UNROLL. Each new block lets one column of the oldest square go. So neighbours,
 * which often have the same bin, do not follow each other into a state. */
/* Needs: EACH_TAKEN_ARRAY, INDEX, UNROLL. */

/* One square fills, one waits and one is taken. A fourth makes the blocks a power of two. */
#define WAITING (4 * UNROLL)

#define LET_WAIT(type, name) w->name[v] = b->name[v];
#define END_WAIT(type, name) one.name[0] = w->name[v];

typedef struct {
    EACH_TAKEN_ARRAY(DECLARE_ARRAY)
    uint bin[UNROLL];
    INDEX index, vector_weight;
} waiting_t;

typedef struct {
    waiting_t blocks[WAITING];
    uint turn;
} scatter_t;

INLINE void start_scatter(scatter_t *s, own_table_t own)
{
    s->turn = 0;
    for (int i = 0; i < WAITING * UNROLL; i++)
        s->blocks[i / UNROLL].bin[i % UNROLL] = NO_BIN;
}

/* Takes one element of the column whose turn it is. */
INLINE void end_wait(const scatter_t *s, uint turn, int row, own_table_t own)
{
    const waiting_t *w = s->blocks + (turn / UNROLL - 2) * UNROLL % WAITING + row;
    const uint v = turn % UNROLL;
    block_t one = {0};
    keep_first(&one);
    EACH_TAKEN_ARRAY(END_WAIT)
    one.index = (UNSIGNED(INDEX))w->index + v * (UNSIGNED(INDEX))w->vector_weight;
    take_into(own, w->bin[v], &one);
}

INLINE void scatter(scatter_t *s, own_table_t own, const uint *bin, const block_t *b)
{
    const uint turn = s->turn++;
    waiting_t *w = s->blocks + turn % WAITING;
    UNROLLED for (int v = 0; v < UNROLL; v++) {
        EACH_TAKEN_ARRAY(LET_WAIT)
        w->bin[v] = bin[v];
    }
    w->index = b->index;
    w->vector_weight = b->vector_weight;
    FOR_ELEMENTS(v) {
        prefetch_line(own.states, (ulong)(bin[v] * own.step) * sizeof(fold_t));
        end_wait(s, turn, v, own);
    }
}

/* Empty blocks follow, until every square has been taken. */
INLINE void end_scatter(scatter_t *s, own_table_t own)
{
    _Pragma("unroll 1") for (int i = 0; i < 3 * UNROLL; i++, s->turn++) {
        _Pragma("unroll 1") for (int v = 0; v < UNROLL; v++) {
            s->blocks[s->turn % WAITING].bin[v] = NO_BIN;
            end_wait(s, s->turn, v, own);
        }
    }
}
