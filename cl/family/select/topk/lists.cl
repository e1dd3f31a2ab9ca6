/* The kernels that make sorted lists of the best entries. */
/* Needs: RADIX. */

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
DEFINE_SELECT(select_entries, true)
