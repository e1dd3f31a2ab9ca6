/* The kernels for a CPU. A work-item has some neighbouring workers, and a split of their rows. If they are
 * columns, it advances a panel of WORKERS together by a few rows at a time, so that it moves along memory.
 * If slices are SHORT, they have just DEPTH rows. */
/* Needs: COLUMNS, DEPTH, EACH_INPUT, EACH_RESULT, INPUTS, INPUT_BYTES_, PLACES, RAGGED, ROLLED,
 * RUN_STEP, SHORT, VECTOR, WORKERS. */

/* One of a panel's `count` workers, as it takes some rows. */
typedef struct {
    uchar *buffer; /* see lines.cl */
    number_t worker, count;
    long ahead[PLACES]; /* the elements by which it prefetches */
} turn_t;

/* With vectors, a worker prefetches for the one that comes a little later, which may be in the panel's next turn. */
INLINE void start_turn(turn_t *turn, uchar *buffer, number_t worker, number_t count, const job_t *job)
{
    const long lead = min(count, (number_t)job->scan.foreseen);
    const bool wraps = worker + lead >= count;
    const long across = wraps ? lead - (long)count : lead, down = wraps ? job->scan.turn : 0;
    turn->buffer = buffer;
    turn->worker = worker;
    turn->count = count;
    FOR_PLACES(i)
        turn->ahead[i] = VECTOR > 1   ? across * job->g.source[i].kept_stride[0] + down * job->g.source[i].run_stride
                         : RUN_STEP < 0 ? -1024
                                        : 1024;
}

#define FORESEE_INPUT(i) prefetch_line(job->in.of[i], (row_at_##i(c, c->row, &job->g) + turn->ahead[i]) * INPUT_BYTES_##i);
#define FORESEE_RESULT(t, kind, n, other) \
    prefetch_line(sink->data[t], (offset_in_##t(c, c->row, sink, &job->g) + turn->ahead[INPUTS + t]) * RESULT_BYTES(t));

/* Readers and writers prefetch only for vectors, and know nothing of turns. */
INLINE void foresee_row(const cursor_t *c, const turn_t *turn, bool writes, const sink_t *sink, const job_t *job)
{
    EACH_INPUT(FORESEE_INPUT)
    if (writes && !(VECTOR > 1 && job->scan.bypasses)) {
        EACH_RESULT(FORESEE_RESULT)
    }
}

/* Without `writes`, the rows are only taken in. */
INLINE void pass_row(running_t *run, position_t *at, cursor_t *c, const turn_t *turn, bool writes, const sink_t *sink,
                     const job_t *job)
{
    block_t block;
    results_t results;
    if (VECTOR > 1 && WORKERS > 1)
        foresee_row(c, turn, writes, sink, job);
    read_row(&block, c, false, job);
    if (writes) {
        pass_boundary(run, at, job);
        scan_row(&results, run, at, &block, job);
        put_results(turn->buffer, turn->worker, &results, &block, c, sink, job);
    } else {
        take_row(run, at, &block);
    }
    c->row++;
}

INLINE void pass_rows(fold_t *state, position_t *at, cursor_t *c, offset_t end, const turn_t *turn, bool writes,
                      const sink_t *sink, const job_t *job)
{
    const offset_t begin = c->row;
    running_t run;
    start_running(&run);
    run.settled = *state;
    _Pragma("nounroll") while (c->row < end) {
        const offset_t stop = SMALLER(c->row + DEPTH, end);
        if (!ROLLED && stop - c->row == DEPTH) {
            UNROLLED for (int k = 0; k < DEPTH; k++) {
                if (VECTOR == 1 && k % 12 == 0)
                    foresee_row(c, turn, writes, sink, job);
                pass_row(&run, at, c, turn, writes, sink, job);
            }
        } else {
            _Pragma("nounroll") while (c->row < stop)
                pass_row(&run, at, c, turn, writes, sink, job);
        }
        settle(&run, true);
    }
    *state = run.settled;
    if (writes)
        end_turn(turn->buffer, turn->worker, turn->count, begin, c, sink, job);
}

INLINE void move_along(place_t *start, int axis, const geometry_t *g)
{
    FOR_PLACES(i)
        start->of[i] += g->source[i].kept_stride[axis];
#if RAGGED
    start->columns -= axis == 0 ? COLUMNS : 0;
#endif
}

INLINE void open_worker(fold_t *state, __global uchar *scratch, number_t worker, bool writes, const sink_t *sink,
                        const grid_t *grid, const job_t *job)
{
    *state = fold_identity();
    if (writes && !SHORT)
        start_split(state, scratch, worker, grid, sink, job);
}

INLINE void close_worker(const fold_t *state, __global uchar *scratch, number_t worker, range_t rows, bool writes,
                         const sink_t *sink, const grid_t *grid, const job_t *job)
{
    if (!writes)
        *state_of_split(scratch, split_of(grid), worker, job) = *state;
    else if (rows.end == (number_t)job->g.length)
        end_slice(state, worker, sink, job);
}

#if WORKERS == 1

/* Takes `lines` of `count` workers, one after another. A line lies along the first kept axis. */
INLINE void pass_workers(__global uchar *scratch, number_t first, number_t count, number_t lines, range_t rows,
                         const position_t *start, bool writes, const sink_t *sink, const grid_t *grid, const job_t *job)
{
    LINE_BUFFER(buffer);
    place_t line = find_input(first, &job->g, sink->table);
    _Pragma("nounroll") for (; lines > 0; lines--, first += count, move_along(&line, 1, &job->g)) {
        place_t place = line;
        _Pragma("nounroll") for (number_t w = 0; w < count; w++, move_along(&place, 0, &job->g)) {
            fold_t state;
            cursor_t c;
            position_t at = *start;
            open_worker(&state, scratch, first + w, writes, sink, grid, job);
            point_at(&c, &place, SHORT ? 0 : rows.begin);
            turn_t turn;
            start_turn(&turn, buffer, w, count, job);
            pass_rows(&state, &at, &c, SHORT ? DEPTH : rows.end, &turn, writes, sink, job);
            close_worker(&state, scratch, first + w, rows, writes, sink, grid, job);
        }
    }
}

#else

/* Takes a panel of `count` workers along the first kept axis, in turns. */
INLINE void pass_workers(__global uchar *scratch, number_t first, number_t count, number_t lines, range_t rows,
                         const position_t *start, bool writes, const sink_t *sink, const grid_t *grid, const job_t *job)
{
    const place_t line = find_input(first, &job->g, sink->table);
    fold_t held[WORKERS];
    LINE_BUFFER(buffer);
    _Pragma("nounroll") for (number_t w = 0; w < count; w++)
        open_worker(&held[w], scratch, first + w, writes, sink, grid, job);
    position_t at = *start;
    _Pragma("nounroll") for (offset_t row = rows.begin; row < (offset_t)rows.end; row += job->scan.turn) {
        const offset_t end = SMALLER(row + (offset_t)job->scan.turn, (offset_t)rows.end);
        const position_t turn_start = at;
        place_t place = line;
        _Pragma("nounroll") for (number_t w = 0; w < count; w++, move_along(&place, 0, &job->g)) {
            cursor_t c;
            point_at(&c, &place, row);
            at = turn_start;
            turn_t turn;
            start_turn(&turn, buffer, w, count, job);
            pass_rows(&held[w], &at, &c, end, &turn, writes, sink, job);
        }
    }
    _Pragma("nounroll") for (number_t w = 0; w < count; w++)
        close_worker(&held[w], scratch, first + w, rows, writes, sink, grid, job);
}

#endif

INLINE void pass_job(__global uchar *scratch, range_t rows, const position_t *start, bool writes, const sink_t *sink,
                     const grid_t *grid, job_t job)
{
    /* As a constant, it spares each element two additions. */
    FOR_PLACES(i)
        job.g.source[i].run_stride = RUN_STEP ? RUN_STEP : job.g.source[i].run_stride;
    const number_t number = (grid->first_batch + get_group_id(0)) * get_local_size(0) + get_local_id(0);
    const number_t end = min((number + 1) * grid->rounds, (number_t)job.g.workers), line = job.g.kept[0].size;
    _Pragma("nounroll") for (number_t worker = number * grid->rounds; worker < end;) {
        number_t rest = worker, lines = 1;
        number_t count = min(end - worker, line - split_off(&rest, &job.g.kept[0]));
        if (WORKERS > 1)
            count = min(count, (number_t)WORKERS);
        else if (count == line && job.g.kept_rank > 1)
            lines = min((end - worker) / line, (number_t)job.g.kept[1].size - split_off(&rest, &job.g.kept[1]));
        pass_workers(scratch, worker, count, lines, rows, start, writes, sink, grid, &job);
        worker += count * lines;
    }
}

OUTLINE void scan_job(__global uchar *scratch, const sink_t sink, const grid_t grid, const job_t job)
{
    const range_t rows = tiles_of(split_of(&grid), &grid, &job.g);
    position_t at;
    if (rows.begin == rows.end)
        return;
    locate_row(&at, rows.begin, &job);
    pass_job(scratch, rows, &at, true, &sink, &grid, job);
    end_stores(&job);
}

__kernel void scan_panels(SCAN_PARAMETERS)
{
    const job_t job = JOB_OF_KERNEL;
    const sink_t sink = SINK;
    scan_job(scratch, sink, grid, job);
}

#if !SHORT

OUTLINE void summarise_job(__global uchar *scratch, const sink_t sink, const grid_t grid, const job_t job)
{
    position_t at = {0};
    const range_t rows = rows_to_summarise(&at, split_of(&grid), &grid, &job);
    pass_job(scratch, rows, &at, false, &sink, &grid, job);
}

__kernel void summarise(SCAN_PARAMETERS)
{
    const job_t job = JOB_OF_KERNEL;
    const sink_t sink = SINK;
    summarise_job(scratch, sink, grid, job);
}

#endif
