/* Finds the state of each split on a GPU, as splits.cl describes. A team has a worker. */
/* Needs: AHEAD, COMMUTES. */

/* Takes `count` rows that lie `apart`, of which the first is at `at`. */
IN_TEAM void take_rows(fold_t *state, place_t start, offset_t row, offset_t count, int apart, position_t *at,
                       const job_t *job)
{
    running_t run;
    start_running(&run);
    _Pragma("nounroll") for (; count > 0; count -= AHEAD, row += AHEAD * apart) {
        block_t blocks[AHEAD];
        UNROLLED for (int k = 0; k < AHEAD; k++) {
            cursor_t c;
            point_at(&c, &start, row + SMALLER((offset_t)k, count - 1) * apart);
            read_row(&blocks[k], &c, false, job);
        }
        UNROLLED for (int k = 0; k < AHEAD; k++) {
            if (k < count) {
                take_row(&run, at, &blocks[k]);
                move_on(at, apart - 1);
            }
        }
        settle(&run, true);
    }
    *state = run.settled;
}

/* Lanes take turns at the rows, so that their loads are merged. An own operator's keep to their order. */
__kernel void summarise(SCAN_PARAMETERS)
{
    const job_t job = JOB_OF_KERNEL;
    const team_t team = join_rows_of(grid.across, get_local_size(0));
    const number_t worker = (number_t)(grid.first_batch + get_group_id(0)) * team.across + team.number;
    const bool busy = grid.rounds && team.lane < team.lanes && worker < (number_t)job.g.workers;
    /* The scan then starts with what is still in the cache. */
    const number_t split = grid.rounds ? grid.splits - 1 - split_of(&grid) : 0;
    position_t at;
    const range_t rows = rows_to_summarise(&at, split, &grid, &job);
    const offset_t all = busy ? rows.end - rows.begin : 0, share = (number_t)(all + team.lanes - 1) / team.lanes;
    const offset_t first = COMMUTES ? team.lane : team.lane * share;
    const offset_t count = COMMUTES ? share - ((share - 1) * team.lanes + first >= all) : SMALLER(share, all - first);

    fold_t state = fold_identity();
    if (all > 0 && count > 0) {
        move_on(&at, first);
        take_rows(&state, find_input(worker, &job.g, table), rows.begin + first, count, COMMUTES ? team.lanes : 1, &at, &job);
    }
    ONCE_IF(grid.rounds)
        scan_team(&state, busy ? team.lane : 0, team.lanes - 1, false, &team, team_room(room, 0));
    if (busy && team.lane == team.lanes - 1)
        *state_of_split(scratch, split, worker, &job) = state;
}
