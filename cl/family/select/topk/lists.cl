/* The kernels that make sorted lists of the best entries, and merge them. */
/* Needs: COMPARES, RADIX. */

#define DEFINE_SELECT(name, from_entries)                                                         \
    AROUND_TEAM void name##_rows(const team_t team, number_t split, input_t in,                   \
                                 __global uchar *scratch, const sink_t sink, __local ulong2 *room, \
                                 const grid_t grid, const lists_t lists, geometry_t g)            \
    {                                                                                             \
        select_rows(from_entries, team, split, in, scratch, &sink, room, &grid, &lists, &g);     \
    }                                                                                             \
    __kernel void name(TOPK_PARAMETERS)                                                           \
    {                                                                                             \
        const sink_t sink = SINK;                                                                 \
        name##_rows(join_team(get_local_id(0), &grid), split_of(&grid), INPUTS_OF_KERNEL,       \
                    scratch, sink, room, grid, lists, geometry);                                 \
    }

#if !RADIX
DEFINE_SELECT(select_values, false)
#endif
#if !COMPARES
DEFINE_SELECT(select_entries, true)
#endif

/* Merges a row's lists in pairs, into grid.splits lists. A work-item finds by
 * bisection where its span of the result starts in both, and merges from there. */
__kernel void merge_lists(TOPK_PARAMETERS)
{
    if (grid.rounds == 0)
        return;
    const sink_t sink = SINK;
    const ulong spans = (lists.to_width + lists.span - 1) / lists.span;
    const ulong job = grid.first_batch * get_local_size(0) + get_global_id(0);
    const ulong pair = job / spans % grid.splits, row = job / spans / grid.splits;
    if (row >= geometry.workers)
        return;

    const __global entry_t *a = (const __global entry_t *)scratch + lists.from +
                                (row * lists.from_lists + 2 * pair) * lists.from_width;
    const __global entry_t *b = a + lists.from_width;
    const uint in_a = (uint)lists.from_width, in_b = 2 * pair + 1 < lists.from_lists ? in_a : 0;
    const uint begin = (uint)(job % spans) * lists.span;
    const uint end = (uint)min((ulong)begin + lists.span, lists.to_width);

    uint i = min(begin - min(begin, in_b), in_a);
    for (uint limit = min(begin, in_a); i < limit;) {
        const uint middle = i + (limit - i) / 2;
        if (beats(b[begin - 1 - middle], a[middle]))
            limit = middle;
        else
            i = middle + 1;
    }
    __global entry_t *list = list_to_write(scratch, row, pair, &grid, &lists);
    for (uint rank = begin, j = begin - i; rank < end; rank++) {
        const entry_t x = i < in_a ? a[i] : NO_ENTRY, y = j < in_b ? b[j] : NO_ENTRY;
        const bool second = beats(y, x);
        emit(second ? y : x, row, rank, list, &sink, &lists, &geometry);
        i += !second;
        j += second;
    }
}
