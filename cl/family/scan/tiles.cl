/* The kernel for rows, and for a few columns, on a GPU.
 *
 * The slices of a column are laid end to end, and a tile is DEPTH rows of that for each lane of a team. It pays
 * no heed to where slices or segments end: there the scan just starts again. A lane first finds the state of
 * its rows. From those the team finds where each lane starts, and the lane goes through its rows once more.
 * DEPTH is odd, so that neighbouring lanes use different banks of the tray.
 *
 * A group takes some whole slices or a split of one, tile after tile. If CHAINED, it takes just one tile. */
/* Needs: CHAINED, DEPTH, INDEX, ITEMS, ONE_COLUMN, TRAY_BYTES. */

INLINE INDEX row_in_slice(number_t row, const job_t *job)
{
    return split_off(&row, &job->scan.slice);
}

/* Finds a lane's start from the state before the tile, and from what the team has published. */
IN_TEAM void start_lane(fold_t *state, const fold_t *carried, INDEX taken, const team_t *team, const __local uint *states)
{
    *state = fold_identity();
    if (taken > (INDEX)team->lane * DEPTH)
        *state = *carried;
    if (taken > 0 && team->lane > 0)
        merge_published(state, team->item - team->across, states);
}

/* Scans a tile, and moves `carried` on to its end. */
INLINE void scan_tile(fold_t *carried, rows_t rows, __local ulong2 *room, __global uchar *scratch, const team_t *team,
                      const sink_t *sink, const job_t *job)
{
    __local uint *tray = (__local uint *)room, *states = team_room(room, TRAY_BYTES);
    __local uint *place = tray + team->lane * DEPTH * team->across + team->number;
    fill_tray(tray, rows, team, sink->table, job);
    position_t first;
    lane_t lane;
    lane.count = clamp(rows.count - (int)team->lane * DEPTH, 0, DEPTH);
    lane.across = team->across;
    locate_row(&first, row_in_slice(rows.first, job), job);
    locate_near(&lane.first, row_in_slice(rows.first + (lane.count > 0 ? team->lane * DEPTH : 0), job), &first, job);
    survey_lane(&lane, job);
    MEET(CLK_LOCAL_MEM_FENCE);

    fold_t state = fold_identity();
    const uint reach = lane.count > 0 ? summarise_lane(&state, place, &lane, job) : 0;
    const uint most = (uint)SMALLER(job->g.length - 1, (long)TRAY_PLACES) / DEPTH;
    scan_team(&state, min(reach, team->lane), min(most, team->lanes - 1), true, team, states);
    const bool passes_through = first.left >= rows.count;
#if CHAINED
    look_back(carried, rows.first, first.taken, passes_through, scratch, team->item, states, job);
#endif
    if (lane.count > 0) {
        start_lane(&state, carried, lane.first.taken, team, states);
        scan_lane(&state, place, &lane, job);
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
    foresee_tile(first, team.item, &job);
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
