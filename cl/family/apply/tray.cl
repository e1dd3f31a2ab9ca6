/* The kernel for rows that lie end to end, but are too short or too odd for wide loads and stores.
 *
 * A group copies its rows to a tray in local memory, in aligned pieces of 16 bytes that pay no heed to
 * where rows end. Its teams hold the rows from there, in up to TRAY_ROUNDS rounds, and put their
 * results in another tray, which is copied out in the same way. If RESULTS_AT is 0, that takes the
 * place of the rows that have been read. */
/* Needs: EACH_INPUT, INPUTS, INPUT_BYTES_, IN_TRAY, ITEMS, LANES_LOG2, NVIDIA, OUT_BYTES,
 * READ_FIRST, REAL, RESULTS_AT, ROWS_APART_LOG2, TRAY_AT_, TRAY_BYTES, TRAY_ROUNDS, UNROLL,
 * VECTOR. */

#define TEAMS (ITEMS >> LANES_LOG2)

/* Some bytes of a buffer. They lie as far from an aligned address in the tray as they do there. */
typedef struct {
    long start;
    int skew;
    int head, pieces, bytes; /* the bytes before the first whole piece, those pieces, and all */
} span_t;

INLINE span_t find_span(long start, int bytes, bool in_pieces)
{
    span_t s = {start, in_pieces ? start & 15 : 0};
    s.head = in_pieces ? min(-s.skew & 15, bytes) : bytes;
    s.pieces = (uint)(bytes - s.head) / 16;
    s.bytes = bytes;
    return s;
}

/* The bytes that are in no whole piece are numbered too. */
#define FOR_ODD_BYTES(at, s, item) \
    _Pragma("nounroll") for (int odd = item, at; at = odd + (odd < (s).head ? 0 : 16 * (s).pieces), at < (s).bytes; odd += ITEMS)

/* The most that a work-item copies, for elements of so many bytes. */
#define MOST_PIECES(bytes) ((TRAY_ROUNDS * UNROLL * VECTOR * (bytes) + 15) / 16)

#define FILL_TRAY(i)                                                                                      \
    if (IN_TRAY >> i & 1) {                                                                               \
        const span_t s = find_span((long)first.of[i] * INPUT_BYTES_##i, elements_in * INPUT_BYTES_##i, true); \
        const __global uchar *from = in.of[i] + s.start;                                                  \
        __local uchar *to = trays.of[i] = (__local uchar *)room + TRAY_AT_##i + s.skew;                   \
        uint4 pieces[MOST_PIECES(INPUT_BYTES_##i)];                                                       \
        UNROLLED for (int p = 0; p < MOST_PIECES(INPUT_BYTES_##i); p++)                                   \
            if (p * ITEMS + (int)item < s.pieces)                                                         \
                pieces[p] = ((const __global uint4 *)(from + s.head))[p * ITEMS + (int)item];             \
        FOR_ODD_BYTES(at, s, item)                                                                        \
            to[at] = from[at];                                                                            \
        UNROLLED for (int p = 0; p < MOST_PIECES(INPUT_BYTES_##i); p++)                                   \
            if (p * ITEMS + (int)item < s.pieces)                                                         \
                ((__local uint4 *)(to + s.head))[p * ITEMS + (int)item] = pieces[p];                      \
    }

INLINE void empty_tray(__global uchar *to, const __local uchar *from, span_t s, uint item)
{
    UNROLLED for (int p = 0; p < MOST_PIECES(OUT_BYTES); p++)
        if (p * ITEMS + (int)item < s.pieces)
            ((__global uint4 *)(to + s.head))[p * ITEMS + (int)item] = ((const __local uint4 *)(from + s.head))[p * ITEMS + (int)item];
    FOR_ODD_BYTES(at, s, item)
        to[at] = from[at];
}

/* The teams of a subgroup take rows that lie 2^ROWS_APART_LOG2 apart, so that they are in
 * different banks. */
INLINE uint row_of_team(uint team)
{
    const uint together = max(32 >> LANES_LOG2, 1), apart = 1 << ROWS_APART_LOG2;
    return team / (together * apart) * (together * apart) + team % together * apart + team / together % apart;
}

#define FIND_SLICE(i) if (IN_TRAY >> i & 1) slice.of[i] = trays.of[i] + before * INPUT_BYTES_##i;

__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void apply(PARAMETERS)
{
    geometry_t copy = geometry;
    grid_t fixed = grid;
    fix_constants(&copy, &fixed);
    const geometry_t *g = &copy;
    const sink_t sink = SINK;
    const input_t in = INPUTS_OF_KERNEL;
    const uint item = item_number(), length = g->run_length;
    const team_t team = join_team(item, &fixed);
    totals_t totals = {&team, &fixed, ITEMS, (__local REAL *)team_room(room, TRAY_BYTES)};

    const number_t first_worker = (number_t)(grid.first_batch + get_group_id(0)) * grid.rounds * TEAMS;
    const uint rows = min((number_t)g->workers - first_worker, (number_t)grid.rounds * TEAMS);
    const int elements_in = rows * length;
    const place_t first = find_input(first_worker, g, table);
    const long first_result = targets.of[0].offset + first.of[INPUTS];
    const span_t results_span = find_span(first_result * OUT_BYTES, elements_in * OUT_BYTES,
                                          !g->loose_targets && (first_result & (VECTOR - 1)) == 0);
    __local uchar *results_tray = (__local uchar *)room + RESULTS_AT + results_span.skew;
    slice_t trays = {{0}};
    EACH_INPUT(FILL_TRAY)
    block_t block;
    const cursor_t any_row = find_held(first, team.lane, g);
    if (grid.rounds)
        UNROLLED for (int v = 0; v < UNROLL; v++)
            hold_vector(&block, v, READ_FIRST, in, &any_row, &trays, true, g);
    barrier(CLK_LOCAL_MEM_FENCE);

    _Pragma("nounroll") for (uint done = 0; done < rows && (!NVIDIA || TRAY_ROUNDS > 1 || done == 0); done += TEAMS) {
        const uint wanted = done + row_of_team(team.number), row = min(wanted, rows - 1);
        const int before = row * length;
        const cursor_t c = find_held(find_input(first_worker + row, g, table), team.lane, g);
        slice_t slice = {{0}};
        EACH_INPUT(FIND_SLICE)
        terms_t terms;
        results_t results[UNROLL];
        hold(&block, in, &c, &slice, true, g);
        find_terms(&terms, &block, first_worker + wanted, &totals, &sink, g);
        UNROLLED for (int v = 0; v < UNROLL; v++)
            work_out(&results[v], v, &terms, &block, in, &c, &slice, g);
        if (RESULTS_AT == 0)
            barrier(CLK_LOCAL_MEM_FENCE);
        FOR_VECTORS(v, &block)
            if (wanted < rows)
                *(__local packed_0 *)(results_tray + (before + (int)c.row + v * c.spacing) * OUT_BYTES) = results[v].part[0];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    empty_tray(sink.data[0] + results_span.start, results_tray, results_span, item);
}
