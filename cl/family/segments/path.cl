/* Balances segments of any lengths. A share of the path (arguments.h) holds the
 * segments from its own cut to the next. The last of them is unfinished, so its
 * state is left in scratch as a tail; the first may have begun earlier, so it is
 * left as a head. Offsets are clamped to the axis, so that bad ones are harmless. */
/* Needs: APPLIES, ON_CPU, SEGMENT_OFFSET, TARGETS. */

#define SEGMENT_PARAMETERS PARAMETERS, const __global SEGMENT_OFFSET *offsets, const segments_t segments

typedef struct {
    const __global SEGMENT_OFFSET *offsets;
    __global uchar *scratch;
    number_t worker, share;
    offset_t first, last; /* segments; the last may be one past the end */
} share_t;

/* A segment's bounds on the axis. */
typedef struct {
    SEGMENT_OFFSET begin, end;
} bounds_t;

/* The part of a segment that lies in a share. */
typedef struct {
    offset_t segment;
    offset_t zero, length; /* of the whole segment */
    offset_t begin, end;
} piece_t;

INLINE offset_t on_axis(SEGMENT_OFFSET offset, const geometry_t *g)
{
    return sizeof offset > sizeof(offset_t) ? clamp((long)offset, 0l, g->length)
                                            : clamp((offset_t)offset, (offset_t)0, (offset_t)g->length);
}

INLINE SEGMENT_OFFSET offset_of(const __global SEGMENT_OFFSET *offsets, offset_t segment, const segments_t *s)
{
    return offsets[s->offset + segment * s->stride];
}

INLINE bounds_t bounds_of(const share_t *share, offset_t segment, const segments_t *s)
{
    const bounds_t bounds = {offset_of(share->offsets, min(segment, (offset_t)s->count), s),
                             offset_of(share->offsets, min(segment + 1, (offset_t)s->count), s)};
    return bounds;
}

/* Cut i is the last segment that starts at or before share i. A GPU would wait
 * for each step of a bisection, so it looks at many places at once. */
#define WAYS (ON_CPU ? 2 : 16)

__kernel void find_cuts(SEGMENT_PARAMETERS)
{
    const team_t team = join_team(get_local_id(0), &grid);
    for (uint round = 0; round < grid.rounds && worker_of(&team, round) <= grid.splits; round++) {
        const number_t cut = worker_of(&team, round);
        offset_t low = cut == grid.splits ? segments.count : 0, high = cut == 0 ? 0 : segments.count;
        while (low < high) {
            const offset_t step = (high - low) / WAYS + 1;
            offset_t passed = 0;
            UNROLLED for (int way = 1; way < WAYS; way++) {
                const offset_t segment = min(low + way * step, high);
                const long start = on_axis(offset_of(offsets, segment, &segments), &geometry) + segment * segments.weight;
                passed += low + way * step <= high && start <= (long)cut * segments.share;
            }
            low += passed * step;
            high = min(low + step - 1, high);
        }
        ((__global long *)scratch)[cut] = low;
    }
}

INLINE share_t open_share(const __global SEGMENT_OFFSET *offsets, __global uchar *scratch, number_t worker,
                          number_t number, const grid_t *grid, const segments_t *s)
{
    share_t share = {offsets, scratch, worker, number, 0, s->count};
    if (grid->splits > 1) {
        share.first = ((const __global long *)scratch)[number];
        share.last = ((const __global long *)scratch)[number + 1];
    }
    return share;
}

INLINE offset_t stop_of(const share_t *share, const segments_t *s)
{
    return min(share->last + 1, (offset_t)s->count);
}

INLINE piece_t piece_of(const share_t *share, offset_t segment, bounds_t bounds, const segments_t *s,
                        const geometry_t *g)
{
    const offset_t begin = on_axis(bounds.begin, g), end = max(on_axis(bounds.end, g), begin);
    const offset_t from = (offset_t)share->share * (offset_t)s->share - segment * (offset_t)s->weight;
    const piece_t piece = {segment, begin, end - begin, clamp(from, begin, end),
                           clamp(from + (offset_t)s->share, begin, end)};
    return piece;
}

/* States lie as [share][tail, head][worker]. */
INLINE __global fold_t *left_by(const share_t *share, number_t number, bool head, const segments_t *s,
                                const geometry_t *g)
{
    return (__global fold_t *)(share->scratch + s->states_at) + ((2 * (ulong)number + head) * g->workers + share->worker);
}

INLINE void write_segment(const fold_t *state, const share_t *share, const piece_t *piece, const sink_t *sink,
                          const segments_t *s, const geometry_t *g)
{
    targets_t targets = *sink->targets;
    UNROLLED for (int t = 0; t < TARGETS; t++)
        targets.of[t].offset += piece->segment * s->rank_stride[t];
    sink_t moved = *sink;
    moved.targets = &targets;
    fold_write(state, &moved, share->worker, piece->length, g);
}

INLINE bool is_unfinished(const share_t *share, const piece_t *piece)
{
    return piece->segment == share->last || (piece->segment == share->first && share->share > 0);
}

INLINE void deliver(const fold_t *state, const share_t *share, const piece_t *piece, const sink_t *sink,
                    const segments_t *s, const geometry_t *g)
{
    if (is_unfinished(share, piece))
        *left_by(share, share->share, piece->segment != share->last, s, g) = *state;
    else
        write_segment(state, share, piece, sink, s, g);
}

/* A team for each share and worker merges the head with the tails before it. */
AROUND_TEAM void finish_heads(const __global SEGMENT_OFFSET *offsets, __global uchar *scratch, __local uint *room,
                              const team_t team, const sink_t sink, const grid_t grid, const segments_t s,
                              const geometry_t g)
{
    _Pragma("nounroll") for (uint round = 0; round < grid.rounds; round++) {
        const number_t job = worker_of(&team, round), workers = g.workers;
        const number_t number = min(job / workers + 1, (number_t)grid.splits - 1);
        const share_t share = open_share(offsets, scratch, job % workers, number, &grid, &s);
        const bool busy = job / workers + 1 == number && share.first < share.last;
        const piece_t piece = piece_of(&share, share.first, bounds_of(&share, share.first, &s), &s, &g);
        const offset_t start = piece.zero + share.first * (offset_t)s.weight;
        const number_t from = min((number_t)(max(start - 1, (offset_t)0) / (offset_t)s.share), number);
        fold_t state = fold_identity();
        take_splits(&state, left_by(&share, from, false, &s, &g), team.lane, busy ? number - from : 0, team.lanes,
                    2 * g.workers);
        merge_team(&state, &team, &grid, room);
        if (busy && team.lane == 0) {
            fold_t head;
            load_state(&head, left_by(&share, number, true, &s, &g));
            fold_merge(&state, &head);
            write_segment(&state, &share, &piece, &sink, &s, &g);
            if (APPLIES)
                *left_by(&share, number, true, &s, &g) = state;
        }
    }
}

__kernel void merge_segments(SEGMENT_PARAMETERS)
{
    const sink_t sink = SINK;
    finish_heads(offsets, scratch, team_room(room, 0), join_team(item_number(), &grid), sink, grid, segments, geometry);
}
