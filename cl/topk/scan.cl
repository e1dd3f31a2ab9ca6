/* Reading and writing for top-k. A work-item tests a block's keys against a
 * floor, and fetches again only the few elements that reach it. */

#define TOPK_PARAMETERS PARAMETERS, const lists_t lists

/* A bit for each element of a block. */
#if UNROLL * VECTOR <= 32
typedef uint hits_t;
#else
typedef ulong hits_t;
#endif

typedef struct {
    key_v key[UNROLL]; /* the lowest key in lanes outside the row */
    KEY peak;
    hits_t present;
    cursor_t cursor;
} keyed_t;

DEFINE_ACROSS(across_top_key, KEY, LARGER)

INLINE void make_keys(keyed_t *k, const block_t *b)
{
    key_v top = LOWEST(KEY);
    FOR_UNITS(u, b) {
        k->key[u] = PICK_V(KEY, present(b, u), keys_of(b->x[u]), LOWEST(KEY));
        k->present |= (hits_t)(b->full ? (1 << VECTOR) - 1 : b->present[u]) << (u * VECTOR);
        top = LARGER(top, k->key[u]);
    }
    k->peak = across_top_key(top);
}

INLINE void read_keys(keyed_t *k, input_t in, long input, ulong number, uint lane, bool busy,
                      const geometry_t *g)
{
    const tile_t tile = {0, g->first_index, number};
    block_t block;
    k->cursor = find_block(input, tile, lane, g);
    k->peak = LOWEST(KEY);
    k->present = 0;
    UNROLLED for (int u = 0; u < UNROLL; u++)
        k->key[u] = LOWEST(KEY);
    if (busy && k->cursor.full) {
        read_full(&block, in, &k->cursor, g);
        make_keys(k, &block);
    } else if (busy && k->cursor.row < g->run_length) {
        read_partial(&block, in, &k->cursor, g);
        make_keys(k, &block);
    }
}

/* The elements whose key reaches `floor` and that may beat `worst`. */
INLINE hits_t find_hits(const keyed_t *k, KEY floor, entry_t worst, const geometry_t *g)
{
    const KEY tie = entry_key(worst);
    if (k->peak < LARGER(floor, tie))
        return 0;
    if (g->in_order && order_word(worst) != 0 && k->cursor.index > entry_index(worst)) {
        if (k->peak == tie)
            return 0;
        floor = LARGER(floor, tie + 1);
    }
    floor = LARGER(floor, tie);
    hits_t hits = 0;
    UNROLLED for (int u = 0; u < UNROLL; u++)
        hits |= (hits_t)across_either(PICK_V(int, k->key[u] >= floor, lane_bits(), 0)) << (u * VECTOR);
    return hits & k->present;
}

/* The entry of the lowest hit. */
INLINE entry_t first_hit(hits_t hits, input_t in, const cursor_t *c, const geometry_t *g)
{
    const uint bit = (uint)popcount(~hits & (hits - 1));
    const int rows = bit / VECTOR * c->unit_rows + bit % VECTOR;
    const VALUE x = decode_one(in[c->at + rows * run_stride(g)]);
    return make_entry(key_of(x), c->index + rows * (INDEX)g->run_weight);
}

/* A split's tiles are visited from its last whole one, and then from its
 * first. On sorted input, one of those two settles the selection. */
INLINE ulong tile_in_turn(ulong step, ulong count)
{
    return count <= 2 ? step : step < 2 ? step + count - 2 : step - 2;
}

INLINE __global entry_t *list_to_write(__global uchar *scratch, ulong row, ulong list,
                                       const stage_t *stage, const lists_t *lists)
{
    return (__global entry_t *)scratch + lists->to + (row * stage->splits + list) * lists->to_width;
}

/* Puts an entry at its rank in a list, or in the results on the last launch. */
INLINE void emit(entry_t e, ulong row, ulong rank, __global entry_t *list, const sink_t *sink,
                 const lists_t *lists, const geometry_t *g)
{
    if (!lists->last) {
        list[rank] = e;
        return;
    }
#ifdef VALUES_TARGET
    CAT(store_, VALUES_TARGET)(value_of(entry_key(e)), sink, row, rank * lists->rank_stride[VALUES_TARGET], g);
#endif
#ifdef INDICES_TARGET
    CAT(store_, INDICES_TARGET)(entry_index(e), sink, row, rank * lists->rank_stride[INDICES_TARGET], g);
#endif
}

/* The entries that one split of select_entries chooses from. */
typedef struct {
    const __global entry_t *entry;
    ulong count;
} pool_t;

INLINE pool_t find_pool(const __global uchar *scratch, ulong row, const stage_t *stage,
                        const lists_t *lists)
{
    const ulong in_row = lists->from_lists * lists->from_width;
    const ulong begin = split_of(stage) * stage->tiles_per_split;
    const pool_t pool = {(const __global entry_t *)scratch + lists->from + row * in_row + begin,
                         min(stage->tiles_per_split, in_row - begin)};
    return pool;
}
