/* Top-k of short slices by one work-item each. On a GPU some neighbour always has
 * a new entry, so a threshold would skip nothing. Instead every LIST elements go
 * through a sorting network, which has no branches. */
/* Needs: INDEX, IN_BYTES, IN_KIND, LAST_INDEX, LIST, MASKS, SMALLEST, UNROLL, VALUE, VECTOR. */

/* A narrow element's key leaves room for its index, so one instruction orders two. */
#if IN_BYTES <= 2
#define ORDER_BITS 13
#define ORDER_MASK ((1 << ORDER_BITS) - 1)
#define NO_LIGHT INT_MIN
typedef int light_t;

INLINE light_t lighten(KEY key, INDEX index)
{
    return (IN_IS_REAL ? key & ~ORDER_MASK : (int)((uint)key << ORDER_BITS)) | (LAST_INDEX ? (int)index + 1 : ORDER_MASK - (int)index);
}

INLINE entry_t entry_of(light_t light)
{
    const KEY key = IN_IS_REAL ? (light & ~ORDER_MASK) | (SMALLEST ? ORDER_MASK : 0)
                               : (light >> ORDER_BITS) ^ (IN_KIND == KIND_SIGNED ? 0 : INT_MIN);
    return light == NO_LIGHT ? NO_ENTRY : make_entry(key, LAST_INDEX ? (light & ORDER_MASK) - 1 : ORDER_MASK - (light & ORDER_MASK));
}

INLINE light_t higher(light_t a, light_t b) { return max(a, b); }
INLINE light_t lower(light_t a, light_t b) { return min(a, b); }
#else
#define NO_LIGHT NO_ENTRY
typedef entry_t light_t;
INLINE light_t lighten(KEY key, INDEX index) { return make_entry(key, index); }
INLINE entry_t entry_of(light_t light) { return light; }
INLINE light_t higher(light_t a, light_t b) { return beats(a, b) ? a : b; }
INLINE light_t lower(light_t a, light_t b) { return beats(a, b) ? b : a; }
#endif

#define LIST_LOG2 (LIST == 4 ? 2 : LIST == 8 ? 3 : 4)

INLINE void order(light_t *first, light_t *second)
{
    const light_t top = higher(*first, *second);
    *second = lower(*first, *second);
    *first = top;
}

/* Batcher's odd-even merge sort, best first. Every bound is a constant, so that it unrolls. */
INLINE void sort_list(light_t list[LIST])
{
    UNROLLED for (int pass = 0; pass < LIST_LOG2 * LIST_LOG2; pass++) {
        const int run = 1 << pass / LIST_LOG2, apart = run >> pass % LIST_LOG2, start = apart < run ? apart : 0;
        UNROLLED for (int i = 0; i < LIST; i++)
            if (apart && i >= start && !((i - start) & apart) && (i ^ (i + apart)) < 2 * run)
                order(&list[i], &list[i + apart]);
    }
}

/* Keeps the best half of two sorted lists, which is bitonic, and sorts that. */
INLINE void keep_best(light_t best[LIST], const light_t list[LIST])
{
    UNROLLED for (int i = 0; i < LIST; i++)
        best[i] = higher(best[i], list[LIST - 1 - i]);
    UNROLLED for (int apart = LIST / 2; apart >= 1; apart /= 2)
        UNROLLED for (int i = 0; i < LIST; i++)
            if (!(i & apart))
                order(&best[i], &best[i + apart]);
}

INLINE void take_vectors(light_t best[LIST], const block_t *b)
{
    UNROLLED for (int first = 0; first < UNROLL * VECTOR; first += LIST) {
        if (first >= b->vectors * VECTOR)
            continue;
        light_t list[LIST];
        UNROLLED for (int i = 0; i < LIST; i++) {
            const int v = (first + i) / VECTOR, j = (first + i) % VECTOR;
            const COMPONENTS_V(VALUE) x = {b->x[v % UNROLL]};
            const light_t light = lighten(key_of(x.at[j]), b->index + (first + i) * b->row_weight);
            const COMPONENTS_V(int) wanted = {chosen(b, v % UNROLL)};
            list[i] = (i < VECTOR || v < b->vectors) && (!MASKS || wanted.at[j]) ? light : NO_LIGHT;
        }
        sort_list(list);
        keep_best(best, list);
    }
}

INLINE void select_by_network(input_t in, number_t row, number_t split, __global entry_t *list, const sink_t *sink,
                              const grid_t *grid, const lists_t *lists, const geometry_t *g)
{
    const place_t input = find_input(row, g, sink->table);
    const range_t range = tiles_of(split, grid, g);
    light_t best[LIST];
    UNROLLED for (int i = 0; i < LIST; i++)
        best[i] = NO_LIGHT;
    _Pragma("unroll 1") for (number_t number = range.begin; number < range.end; number++) {
        keyed_t keys;
        read_keys(&keys, in, input, number, 0, true, g);
        take_vectors(best, &keys.block);
        for (hits_t hits = keys.unread; hits; hits &= hits - 1) {
            const entry_t e = first_hit(hits, in, &keys.cursor, g);
            light_t light = is_missing(e) ? NO_LIGHT : lighten(entry_key(e), entry_index(e));
            UNROLLED for (int i = 0; i < LIST; i++)
                order(&best[i], &light);
        }
    }
    _Pragma("unroll 1") for (uint rank = 0; rank < lists->to_width; rank++) {
        emit(entry_of(best[0]), row, rank, list, sink, lists, g);
        UNROLLED for (int i = 0; i + 1 < LIST; i++)
            best[i] = best[i + 1];
    }
}
