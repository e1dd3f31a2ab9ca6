/* Passes a running state from one split of a slice to the next, and from one piece of a stream to the next.
 *
 * If there are splits, `summarise` first leaves the state of each in scratch. `scan_splits` then turns
 * those into the states from which the splits start. A stream's are records, in the last target. */
/* Needs: EACH_SLOT, INDEX, ON_CPU, READS_RECORDS, ROLLED, SEGMENTED, TARGETS. */

/* Each lane of `scan_splits` has a share of neighbouring splits. Those of all the lanes are interleaved, so that their loads
 * are merged. */
INLINE __global fold_t *state_in_share(__global uchar *scratch, uint lane, uint number, number_t worker, const job_t *job)
{
    return (__global fold_t *)scratch + ((number * job->scan.shares + lane) * job->g.workers + worker);
}

INLINE __global fold_t *state_of_split(__global uchar *scratch, uint split, number_t worker, const job_t *job)
{
    return state_in_share(scratch, split / job->scan.share, split % job->scan.share, worker, job);
}

#if READS_RECORDS

INLINE __global ulong *record_of(number_t worker, const sink_t *sink, const job_t *job)
{
    return (__global ulong *)sink->data[TARGETS - 1] + find_output(TARGETS - 1, sink, worker, &job->g).offset;
}

INLINE void start_slice(fold_t *state, number_t worker, const sink_t *sink, const job_t *job)
{
    *state = fold_import(record_of(worker, sink, job), job->scan.before);
}

INLINE void end_slice(const fold_t *all, number_t worker, const sink_t *sink, const job_t *job)
{
    __global ulong *record = record_of(worker, sink, job);
    const int column = 0;
    EACH_SLOT(SLOT_EXPORT)
}

#else

INLINE void start_slice(fold_t *state, number_t worker, const sink_t *sink, const job_t *job)
{
    *state = fold_identity();
}

INLINE void end_slice(const fold_t *all, number_t worker, const sink_t *sink, const job_t *job)
{
}

#endif

INLINE void start_split(fold_t *state, __global uchar *scratch, number_t worker, const grid_t *grid, const sink_t *sink,
                        const job_t *job)
{
    if (grid->splits > 1)
        load_state(state, state_of_split(scratch, split_of(grid), worker, job));
    else
        start_slice(state, worker, sink, job);
}

/* The rows of a split that count towards the next: those of its last segment. Gives where they start. */
INLINE range_t rows_to_summarise(position_t *at, number_t split, const grid_t *grid, const job_t *job)
{
    range_t rows = tiles_of(split, grid, &job->g);
    const bool is_last = split + 1 >= grid->splits;
    at->taken = 0;
    if (!is_last)
        locate_row(at, rows.end, job);
    const INDEX count = SMALLER(at->taken, (INDEX)(rows.end - rows.begin));
    rows.begin = rows.end - count;
    if (!is_last)
        move_on(at, -count);
    return rows;
}

/* How many splits before this one reach into its first segment. */
INLINE uint splits_reached(uint split, const grid_t *grid, const job_t *job)
{
    if (!SEGMENTED || split >= grid->splits)
        return UINT_MAX;
    position_t at;
    locate_row(&at, tiles_of(split, grid, &job->g).begin, job);
    return ((number_t)at.taken + (number_t)grid->tiles_per_split - 1) / (number_t)grid->tiles_per_split;
}

/* On a GPU, this launch is all latency. */
#define SPLITS_AHEAD (ON_CPU || ROLLED || SEGMENTED ? 1 : 8)

/* Takes the splits of a share into a state. It may leave in place of each what the state was before it. */
IN_TEAM void pass_splits(fold_t *state, __global uchar *scratch, number_t worker, uint lane, uint count, bool leaves,
                         const grid_t grid, const job_t *job)
{
    _Pragma("nounroll") for (uint first = 0; first < count; first += SPLITS_AHEAD) {
        fold_t parts[SPLITS_AHEAD];
        UNROLLED for (uint k = 0; k < SPLITS_AHEAD; k++)
            load_state(&parts[k], state_in_share(scratch, lane, min(first + k, count - 1), worker, job));
        UNROLLED for (uint k = 0; k < SPLITS_AHEAD; k++) {
            if (first + k >= count)
                continue;
            if (leaves)
                *state_in_share(scratch, lane, first + k, worker, job) = *state;
            if (splits_reached(lane * job->scan.share + first + k + 1, &grid, job) <= 1)
                *state = fold_identity();
            fold_merge(state, &parts[k]);
        }
    }
}

/* The splits are the grid's, though the launch has only one. An idle launch may have no local memory. */
__kernel void scan_splits(SCAN_PARAMETERS)
{
    const job_t job = JOB_OF_KERNEL;
    const sink_t sink = SINK;
    const team_t team = join_rows_of(grid.across, get_local_size(0));
    __local uint *states = team_room(room, 0);
    const number_t worker = (number_t)(grid.first_batch + get_group_id(0)) * team.across + team.number;
    const bool busy = grid.rounds && team.lane < team.lanes && worker < (number_t)job.g.workers;
    const uint splits = busy ? grid.splits : 0, share = scan.share;
    const uint begin = min(team.lane * share, splits), end = min(begin + share, splits);

    fold_t start = fold_identity();
    if (busy && team.lane == 0)
        start_slice(&start, worker, &sink, &job);
    fold_t part = start;
    pass_splits(&part, scratch, worker, team.lane, team.lanes > 1 ? end - begin : 0, false, grid, &job);
    const uint reach = begin < end ? (max(splits_reached(end, &grid, &job), 1u) - 1) / share : 0;
    ONCE_IF(grid.rounds)
        scan_team(&part, min(reach, team.lane), team.lanes - 1, false, &team, states);
    if (begin < end && team.lane > 0)
        read_published(&start, team.item - team.across, states);
    pass_splits(&start, scratch, worker, team.lane, end - begin, true, grid, &job);
}
