/* Merges a row's lists in pairs, into grid.splits lists. Each job makes a span of one of those. */
/* Needs: ITEMS, MERGED. */

typedef struct {
    const __global entry_t *a, *b;
    uint in_a, in_b;
    uint begin, end; /* the ranks of the span */
    ulong row, pair;
} merge_t;

INLINE merge_t find_merge(ulong job, const __global uchar *scratch, const grid_t *grid, const lists_t *lists)
{
    const ulong spans = (lists->to_width + lists->span - 1) / lists->span;
    merge_t m;
    m.pair = job / spans % grid->splits;
    m.row = job / spans / grid->splits;
    m.a = (const __global entry_t *)scratch + lists->from + (m.row * lists->from_lists + 2 * m.pair) * lists->from_width;
    m.b = m.a + lists->from_width;
    m.in_a = lists->from_width;
    m.in_b = 2 * m.pair + 1 < lists->from_lists ? m.in_a : 0;
    m.begin = (uint)(job % spans) * lists->span;
    m.end = min((ulong)m.begin + lists->span, lists->to_width);
    return m;
}

/* Finds by bisection how many of the entries before a rank are the first list's. */
IN_TEAM uint first_before(uint rank, const merge_t *m)
{
    uint i = min(rank - min(rank, m->in_b), m->in_a);
    for (uint limit = min(rank, m->in_a); i < limit;) {
        const uint middle = i + (limit - i) / 2;
        if (beats(m->b[rank - 1 - middle], m->a[middle]))
            limit = middle;
        else
            i = middle + 1;
    }
    return i;
}

/* A work-item for each job. */
__kernel void merge_lists(TOPK_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    const sink_t sink = SINK;
    const merge_t m = find_merge(grid.first_batch * get_local_size(0) + get_global_id(0), scratch, &grid, &lists);
    if (m.row >= geometry.workers)
        return;
    __global entry_t *list = list_to_write(scratch, m.row, m.pair, &grid, &lists);
    for (uint rank = m.begin, i = first_before(rank, &m), j = rank - i; rank < m.end; rank++) {
        const entry_t x = i < m.in_a ? m.a[i] : NO_ENTRY, y = j < m.in_b ? m.b[j] : NO_ENTRY;
        const bool second = beats(y, x);
        emit(second ? y : x, m.row, rank, list, &sink, &lists, &geometry);
        i += !second;
        j += second;
    }
}

#if MERGED

/* A group for each job, whose span has MERGED entries for each work-item. It merges them in local memory,
 * so that neighbouring work-items read and write neighbouring entries. */
__kernel void merge_tiles(TOPK_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    const sink_t sink = SINK;
    const merge_t m = find_merge(grid.first_batch + get_group_id(0), scratch, &grid, &lists);
    const uint item = get_local_id(0), count = m.end - m.begin;
    __local uint *ends = (__local uint *)room;
    list_t tile = (list_t)(room + 1);
    for (uint i = item; i < 2; i += ITEMS)
        ends[i] = first_before(i ? m.end : m.begin, &m);
    MEET(CLK_LOCAL_MEM_FENCE);
    const uint a = ends[0], from_a = ends[1] - a;
    entry_t mine[MERGED];
    UNROLLED for (uint n = 0; n < MERGED; n++) {
        const uint i = n * ITEMS + item, j = m.begin - a + i - from_a;
        mine[n] = i < from_a ? m.a[a + i] : i < count && j < m.in_b ? m.b[j] : NO_ENTRY;
    }
    UNROLLED for (uint n = 0; n < MERGED; n++)
        tile[place_of(n * ITEMS + item)] = mine[n];
    MEET(CLK_LOCAL_MEM_FENCE);
    merge_share(mine, tile, 0, from_a, count, min(item * MERGED, count));
    MEET(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (uint n = 0; n < MERGED; n++)
        tile[place_of(item * MERGED) ^ place_of(n)] = mine[n];
    MEET(CLK_LOCAL_MEM_FENCE);
    __global entry_t *list = list_to_write(scratch, m.row, m.pair, &grid, &lists);
    _Pragma("unroll 2") for (uint i = item; i < count; i += ITEMS)
        emit(tile[place_of(i)], m.row, m.begin + i, list, &sink, &lists, &geometry);
}

#endif
