/* Top-k by one work-item per row or split. It holds the best entries so far:
 * up to LIST of them sorted in registers, or any number as a heap in scratch. */
/* Needs: LIST, NETWORK. */

#if LIST

/* The first LIST - k places hold unbeatable entries, so that the k-th best is
 * always the last and no index is computed. */
typedef struct {
    entry_t entry[LIST];
} best_t;

INLINE void start_best(best_t *best, __global entry_t *list, ulong k)
{
    UNROLLED for (int i = 0; i < LIST; i++)
        best->entry[i] = i < LIST - (int)k ? ~NO_ENTRY : NO_ENTRY;
}

INLINE entry_t worst_of(const best_t *best) { return best->entry[LIST - 1]; }

INLINE void admit(best_t *best, entry_t e)
{
    UNROLLED for (int i = 0; i < LIST; i++) {
        const entry_t held = best->entry[i];
        const bool higher = beats(e, held);
        best->entry[i] = higher ? e : held;
        e = higher ? held : e;
    }
}

INLINE void emit_best(best_t *best, number_t row, __global entry_t *list, const sink_t *sink,
                      const lists_t *lists, const geometry_t *g)
{
    _Pragma("unroll 1") for (int rank = (int)lists->to_width - 1; rank >= 0; rank--) {
        emit(worst_of(best), row, rank, list, sink, lists, g);
        UNROLLED for (int i = LIST - 1; i > 0; i--)
            best->entry[i] = best->entry[i - 1];
    }
}

#else

/* The worst entry is the root. */
typedef struct {
    __global entry_t *heap;
    uint size;
} best_t;

INLINE void start_best(best_t *best, __global entry_t *list, ulong k)
{
    best->heap = list;
    best->size = (uint)k;
    for (uint i = 0; i < best->size; i++)
        list[i] = NO_ENTRY;
}

INLINE entry_t worst_of(const best_t *best) { return best->heap[0]; }

/* Replaces the root. The hole sinks to a leaf with no branch on the data, and
 * the entry, which usually belongs near there, rises from it. */
INLINE void admit(best_t *best, entry_t e)
{
    __global entry_t *heap = best->heap;
    uint hole = 0;
    for (uint child = 1; child < best->size; child = 2 * hole + 1) {
        child += beats(heap[child], heap[min(child + 1, best->size - 1)]);
        heap[hole] = heap[child];
        hole = child;
    }
    for (; hole > 0 && beats(heap[(hole - 1) / 2], e); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = e;
}

INLINE void emit_best(best_t *best, number_t row, __global entry_t *list, const sink_t *sink,
                      const lists_t *lists, const geometry_t *g)
{
    while (best->size > 0) {
        const entry_t worst = worst_of(best);
        best->size--;
        admit(best, best->heap[best->size]);
        emit(worst, row, best->size, list, sink, lists, g);
    }
}

#endif

INLINE void scan_values(best_t *best, input_t in, place_t input, number_t split, const grid_t *grid,
                        const geometry_t *g)
{
    const range_t range = tiles_of(split, grid, g);
    const number_t begin = range.begin, count = range.end - range.begin;
    _Pragma("unroll 1") for (number_t step = 0; step < count; step++) {
        cursor_t c;
        hits_t hits = read_hits(&c, in, input, begin + tile_in_turn(step, count), 0, true, LOWEST(KEY), worst_of(best), g);
        for (; hits; hits &= hits - 1) {
            const entry_t e = first_hit(hits, in, &c, g);
            if (beats(e, worst_of(best)))
                admit(best, e);
        }
    }
}

INLINE void scan_entries(best_t *best, candidates_t from)
{
    for (ulong i = 0; i < from.count; i++)
        if (beats(from.entry[i], worst_of(best)))
            admit(best, from.entry[i]);
}

#if NETWORK
INLINE void select_by_network(input_t in, number_t row, number_t split, __global entry_t *list, const sink_t *sink,
                              const grid_t *grid, const lists_t *lists, const geometry_t *g)
{
    entry_t best[LIST];
    sort_share(best, in, find_input(row, g, sink->table), tiles_of(split, grid, g), 0, g);
    _Pragma("unroll 1") for (uint rank = 0; rank < lists->to_width; rank++) {
        emit(best[0], row, rank, list, sink, lists, g);
        UNROLLED for (int i = 0; i + 1 < LIST; i++)
            best[i] = best[i + 1];
    }
}
#endif

INLINE void select_rows(bool from_entries, const team_t team, number_t split, input_t in,
                        __global uchar *scratch, const sink_t *sink,
                        __local ulong2 *room, const grid_t *grid, const lists_t *lists,
                        const geometry_t *g)
{
    for (uint round = 0; round < grid->rounds; round++) {
        const number_t row = worker_of(&team, round);
        if (row >= g->workers)
            return;
        __global entry_t *list = list_to_write(scratch, row, split, grid, lists);
#if NETWORK
        if (!from_entries) {
            select_by_network(in, row, split, list, sink, grid, lists, g);
            continue;
        }
#endif
        best_t best;
        start_best(&best, list, lists->to_width);
        if (from_entries)
            scan_entries(&best, find_candidates(scratch, row, split, grid, lists));
        else
            scan_values(&best, in, find_input(row, g, sink->table), split, grid, g);
        emit_best(&best, row, list, sink, lists, g);
    }
}
