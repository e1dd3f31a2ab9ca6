/* Takes a lane through its rows of a tile, which lie in the tray. */
/* Needs: DEPTH, INDEX, ROLLED, SEGMENTED. */

/* Unrolled, it goes on past a lane's rows. That happens only in the last tile, and those results are dropped. */
#if ROLLED
#define FOR_LANE_ROWS(k, lane) _Pragma("nounroll") for (int k = 0; k < (lane)->count; k++)
#else
#define FOR_LANE_ROWS(k, lane) UNROLLED for (int k = 0; k < DEPTH; k++)
#endif

/* The masks have a bit for each row. */
typedef struct {
    position_t first;
    int count;
    uint starts;  /* where the scan starts again */
    uint outside; /* where it enters no segment */
    uint across;  /* from one row to the next in the tray */
#if SEGMENTED
    long end; /* of its last segment, counted from its first row */
#endif
} lane_t;

#if SEGMENTED

/* Fills in the masks, so that no offset is read among the rows. */
INLINE void survey_lane(lane_t *lane, const job_t *job)
{
    position_t at = lane->first;
    lane->starts = lane->outside = 0;
    _Pragma("nounroll") for (lane->end = at.left; lane->end < lane->count; lane->end += at.left) {
        locate_next(&at, job);
        lane->starts |= 1u << lane->end;
        lane->outside |= (uint)at.outside << lane->end;
    }
}

INLINE void enter_segment(position_t *at, int k, const lane_t *lane, const job_t *job)
{
    const uint later = lane->starts >> k & ~1u;
    at->taken = 0;
    at->left = later ? 31 - clz(later & -later) : (INDEX)lane->end - k;
    at->outside = lane->outside >> k & 1;
}

#else

INLINE void survey_lane(lane_t *lane, const job_t *job)
{
    lane->starts = lane->first.left < DEPTH ? job->scan.starts << lane->first.left : 0;
    lane->outside = 0;
}

INLINE void enter_segment(position_t *at, int k, const lane_t *lane, const job_t *job)
{
    locate_next(at, job);
}

#endif

INLINE void enter_row(block_t *b, running_t *run, position_t *at, int k, const __local uint *place, const lane_t *lane,
                      const job_t *job)
{
    get_element(b, place + k * lane->across, &job->g);
    if (k > 0 && lane->starts >> k & 1) {
        enter_segment(at, k, lane, job);
        start_running(run);
    }
}

/* Gives the state of the rows in the lane's last segment, and how many lanes before it that reaches into. */
IN_TEAM uint summarise_lane(fold_t *state, const __local uint *place, const lane_t *lane, const job_t *job)
{
    position_t at = lane->first;
    running_t run;
    start_running(&run);
    FOR_LANE_ROWS(k, lane) {
        block_t block;
        enter_row(&block, &run, &at, k, place, lane, job);
        take_row(&run, &at, &block);
    }
    settle(&run, false);
    *state = run.settled;
    return lane->starts & ((1u << DEPTH) - 1) ? 0 : ((uint)SMALLER(lane->first.taken, (INDEX)TRAY_PLACES) + DEPTH - 1) / DEPTH;
}

/* Goes on from a state, and leaves each row's results in its place. */
IN_TEAM void scan_lane(const fold_t *state, __local uint *place, lane_t *lane, const job_t *job)
{
    /* Or a compiler would keep each of the first pass's bits in a register. */
    lane->starts = UNKNOWN_BOUND(lane->starts);
    lane->outside = UNKNOWN_BOUND(lane->outside);
    position_t at = lane->first;
    running_t run;
    start_running(&run);
    run.settled = *state;
    FOR_LANE_ROWS(k, lane) {
        block_t block;
        results_t results;
        enter_row(&block, &run, &at, k, place, lane, job);
        block.columns = k < lane->count;
        scan_row(&results, &run, &at, &block, job);
        put_results(place + k * lane->across, &results);
    }
}
