/* The kernel for rows, and for a few columns, on a GPU.
 *
 * The slices of a column are laid end to end, and a tile is DEPTH rows of that for each lane of a team. It pays
 * no heed to where slices or segments end: there the scan just starts again. A lane first finds the state of
 * its rows. From those the team finds where each lane starts, and the lane goes through its rows once more.
 * DEPTH is odd, so that neighbouring lanes use different banks of the tray.
 *
 * A group takes some whole slices or a split of one, tile after tile. If CHAINED, it takes just one tile. */
/* Needs: CHAINED, DEPTH, INDEX, ITEMS, ONE_COLUMN, ROLLED, SEGMENTED, TRAY_BYTES. */

/* Unrolled, it goes on past a lane's rows. That happens only in the last tile, and those results are dropped. */
#if ROLLED
#define FOR_LANE_ROWS(k, count) _Pragma("nounroll") for (int k = 0; k < (count); k++)
#else
#define FOR_LANE_ROWS(k, count) UNROLLED for (int k = 0; k < DEPTH; k++)
#endif

INLINE void locate_in_slices(position_t *at, number_t row, const job_t *job)
{
    locate_row(at, split_off(&row, &job->scan.slice), job);
}

/* Whether the scan starts again before a lane's row k, at `at`. Without segments, one bit tells. */
INLINE bool restarts_at(int k, const position_t *at, const position_t *start, const job_t *job)
{
    const uint starts = start->left < DEPTH ? (uint)job->scan.starts << start->left : 0;
    return k > 0 && (SEGMENTED ? ends_segment(at) : starts >> k & 1);
}

/* Gives the state of the rows in the lane's last segment, and how many lanes before it that reaches into. */
IN_TEAM uint summarise_lane(fold_t *state, const __local uint *place, int count, uint across, const position_t *start,
                            const job_t *job)
{
    position_t at = *start;
    running_t run;
    start_running(&run);
    FOR_LANE_ROWS(k, count) {
        block_t block;
        get_element(&block, place + k * across, &job->g);
        restart_if(restarts_at(k, &at, start, job), &run, &at, job);
        take_row(&run, &at, &block);
    }
    settle(&run, false);
    *state = run.settled;
    return start->left < DEPTH ? 0 : ((uint)SMALLER(start->taken, (INDEX)TRAY_PLACES) + DEPTH - 1) / DEPTH;
}

IN_TEAM void scan_lane(const fold_t *state, __local uint *place, int count, uint across, const position_t *start,
                       const job_t *job)
{
    position_t at = *start;
    running_t run;
    start_running(&run);
    run.settled = *state;
    FOR_LANE_ROWS(k, count) {
        block_t block;
        results_t results;
        get_element(&block, place + k * across, &job->g);
        block.columns = k < count;
        restart_if(restarts_at(k, &at, start, job), &run, &at, job);
        scan_row(&results, &run, &at, &block, job);
        put_results(place + k * across, &results);
    }
}

/* Finds a lane's start from the state before the tile, and from what the team has published. */
IN_TEAM void start_lane(fold_t *state, const fold_t *carried, const position_t *at, const team_t *team, const __local uint *states)
{
    *state = fold_identity();
    if (at->taken > (INDEX)team->lane * DEPTH)
        *state = *carried;
    if (at->taken > 0 && team->lane > 0)
        merge_published(state, team->item - team->across, states);
}

/* Scans a tile, and moves `carried` on to its end. */
INLINE void scan_tile(fold_t *carried, rows_t rows, __local ulong2 *room, __global uchar *scratch, const team_t *team,
                      const sink_t *sink, const job_t *job)
{
    __local uint *tray = (__local uint *)room, *states = team_room(room, TRAY_BYTES);
    __local uint *place = tray + team->lane * DEPTH * team->across + team->number;
    const int count = clamp(rows.count - (int)team->lane * DEPTH, 0, DEPTH);
    fill_tray(tray, rows, team, sink->table, job);
    position_t first, at;
    locate_in_slices(&first, rows.first, job);
    locate_in_slices(&at, rows.first + (count > 0 ? team->lane * DEPTH : 0), job);
    MEET(CLK_LOCAL_MEM_FENCE);

    fold_t state = fold_identity();
    const uint reach = count > 0 ? summarise_lane(&state, place, count, team->across, &at, job) : 0;
    const uint most = (uint)SMALLER(job->g.length - 1, (long)TRAY_PLACES) / DEPTH;
    scan_team(&state, min(reach, team->lane), min(most, team->lanes - 1), true, team, states);
    const bool passes_through = first.left >= rows.count;
#if CHAINED
    look_back(carried, rows.first, first.taken, passes_through, scratch, team, states, job);
#endif
    if (count > 0) {
        start_lane(&state, carried, &at, team, states);
        scan_lane(&state, place, count, team->across, &at, job);
    }
    if (!passes_through || first.taken == 0)
        *carried = fold_identity();
    merge_published(carried, (team->lanes - 1) * team->across + team->number, states);
    MEET(CLK_LOCAL_MEM_FENCE);
    empty_tray(tray, rows, team, sink, job);
}

__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void scan_tiles(SCAN_PARAMETERS)
{
    const job_t job = JOB_OF_KERNEL;
    const sink_t sink = SINK;
    const team_t team = join_rows_of(ONE_COLUMN ? 1 : grid.across, ITEMS);
    const number_t tile_rows = team.lanes * DEPTH, all = scan.rows;
    fold_t carried = fold_identity();
#if CHAINED
    if (!grid.rounds)
        return;
    const number_t first = draw_tile(scratch, team_room(room, TRAY_BYTES)) * tile_rows;
    scan_tile(&carried, (rows_t){first, min(all - first, tile_rows)}, room, scratch, &team, &sink, &job);
#else
    /* The grid's rounds are the group's slices. */
    const number_t batch = grid.first_batch + get_group_id(0), length = job.g.length, base = batch * grid.rounds * length;
    const range_t split = tiles_of(split_of(&grid), &grid, &job.g);
    const number_t end = min(base + (grid.splits > 1 ? split.end : grid.rounds * length), all);
    if (grid.splits > 1)
        start_split(&carried, scratch, batch * team.across + team.number, &grid, &sink, &job);
    _Pragma("nounroll") for (number_t first = base + split.begin; first < end; first += tile_rows)
        scan_tile(&carried, (rows_t){first, min(end - first, tile_rows)}, room, scratch, &team, &sink, &job);
#endif
}
