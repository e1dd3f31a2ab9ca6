/* The kernels for a CPU. A work-item has some neighbouring workers, and a split of their rows. If they are
 * columns, it advances a panel of WORKERS together by a few rows at a time, so that it moves along memory. */
/* Needs: COLUMNS, DEPTH, RAGGED, ROLLED, WORKERS. */

/* Without `writes`, the rows are only taken in. */
INLINE void pass_row(running_t *run, position_t *at, cursor_t *c, bool writes, const sink_t *sink, const job_t *job)
{
    block_t block;
    results_t results;
    read_row(&block, c, job);
    if (writes) {
        scan_row(&results, run, at, &block, false, job);
        store_results(&results, &block, c, sink, &job->g);
    } else {
        take_row(run, at, &block);
    }
    c->row++;
}

INLINE void pass_rows(fold_t *state, position_t *at, cursor_t *c, offset_t end, bool writes, const sink_t *sink,
                      const job_t *job)
{
    running_t run;
    start_running(&run);
    run.settled = *state;
    _Pragma("nounroll") while (c->row < end) {
        const offset_t stop = SMALLER(c->row + DEPTH, end);
        if (!ROLLED && stop - c->row == DEPTH) {
            UNROLLED for (int k = 0; k < DEPTH; k++)
                pass_row(&run, at, c, writes, sink, job);
        } else {
            _Pragma("nounroll") while (c->row < stop)
                pass_row(&run, at, c, writes, sink, job);
        }
        settle(&run);
    }
    *state = run.settled;
}

INLINE void next_worker(place_t *start, const geometry_t *g)
{
    FOR_PLACES(i)
        start->of[i] += g->source[i].kept_stride[0];
#if RAGGED
    start->columns -= COLUMNS;
#endif
}

/* For `count` workers along the first kept axis. Only a panel's may take several turns. */
INLINE void pass_line(__global uchar *scratch, number_t first, number_t count, range_t rows, const position_t *start,
                      bool writes, const sink_t *sink, const grid_t *grid, const job_t *job)
{
    const place_t origin = find_input(first, &job->g, sink->table);
    const offset_t turn = WORKERS > 1 ? DEPTH : rows.end - rows.begin;
    fold_t held[WORKERS];
    position_t at = *start;
    offset_t row = rows.begin;
    _Pragma("nounroll") do {
        const offset_t end = SMALLER(row + turn, (offset_t)rows.end);
        const position_t turn_start = at;
        place_t place = origin;
        _Pragma("nounroll") for (number_t w = 0; w < count; w++, next_worker(&place, &job->g)) {
            fold_t state = fold_identity();
            if (row > (offset_t)rows.begin)
                state = held[w % WORKERS];
            else if (writes)
                start_split(&state, scratch, first + w, grid, sink, job);
            cursor_t c;
            point_at(&c, place, row);
            at = turn_start;
            pass_rows(&state, &at, &c, end, writes, sink, job);
            if (end < (offset_t)rows.end)
                held[w % WORKERS] = state;
            else if (!writes)
                *state_of_split(scratch, split_of(grid), first + w, job) = state;
            else if (end == job->g.length)
                end_slice(&state, first + w, sink, job);
        }
        row = end;
    } while (row < (offset_t)rows.end);
}

INLINE void pass_job(__global uchar *scratch, range_t rows, const position_t *start, bool writes, const sink_t *sink,
                     const grid_t *grid, const job_t *job)
{
    const number_t number = (grid->first_batch + get_group_id(0)) * get_local_size(0) + get_local_id(0);
    const number_t end = min((number + 1) * grid->rounds, (number_t)job->g.workers);
    _Pragma("nounroll") for (number_t worker = number * grid->rounds, count; worker < end; worker += count) {
        const number_t along = find_worker(worker, 0, 0, AXIS_WORDS, &job->g, sink->table).coordinate;
        count = min(end - worker, (number_t)job->g.kept[0].size - along);
        count = WORKERS > 1 ? min(count, (number_t)WORKERS) : count;
        pass_line(scratch, worker, count, rows, start, writes, sink, grid, job);
    }
}

OUTLINE void summarise_job(__global uchar *scratch, const sink_t sink, const grid_t grid, const job_t job)
{
    position_t at = {0};
    const range_t rows = rows_to_summarise(&at, split_of(&grid), &grid, &job);
    pass_job(scratch, rows, &at, false, &sink, &grid, &job);
}

OUTLINE void scan_job(__global uchar *scratch, const sink_t sink, const grid_t grid, const job_t job)
{
    const range_t rows = tiles_of(split_of(&grid), &grid, &job.g);
    position_t at;
    if (rows.begin == rows.end)
        return;
    locate_row(&at, rows.begin, &job);
    pass_job(scratch, rows, &at, true, &sink, &grid, &job);
}

__kernel void summarise(SCAN_PARAMETERS)
{
    const job_t job = JOB_OF_KERNEL;
    const sink_t sink = SINK;
    summarise_job(scratch, sink, grid, job);
}

__kernel void scan_panels(SCAN_PARAMETERS)
{
    const job_t job = JOB_OF_KERNEL;
    const sink_t sink = SINK;
    scan_job(scratch, sink, grid, job);
}
