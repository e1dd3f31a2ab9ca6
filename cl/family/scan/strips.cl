/* The kernels for dense rows, and for a few columns, on a CPU.
 *
 * A strip is one vector of neighbouring elements. It pays no heed to where slices end, and has ACROSS columns side by side.
 * Each component starts with the state of its element. In a few steps it takes in those of the components before it
 * in its column and slice, and then that of the last strip. A work-item has some whole slices, or a split of one.
 * A worker is all the columns of one slice. */
/* Needs: ACROSS, EACH_SLOT, EXCLUSIVE, VECTOR, WIDTH. */

/* A sum's recent state has then been rounded 20 times. */
#define SETTLES_AFTER 16

#define SLOT_SHIFT(n) to->slot##n = shift_##n(from->slot##n, by, period, wanted);

INLINE void shift(fold_t *to, const fold_t *from, int by, int period, W(int) wanted)
{
    EACH_SLOT(SLOT_SHIFT)
}

/* Gives each component the state of the one so many rows before it in the strip. `places` count elements in the slice. */
INLINE void rows_before(fold_t *to, const fold_t *from, int rows, W(int) places)
{
    shift(to, from, rows * ACROSS, WIDTH, min(places, column_numbers()) >= rows * ACROSS);
}

/* Gives each component the last state of its column in the strip before. */
INLINE void carry_over(fold_t *state, W(int) places)
{
    shift(state, state, ACROSS, ACROSS, places >= (column_numbers() / ACROSS + 1) * ACROSS);
}

/* The run has a state for each element of the last strip, and is moved on to those of this one. Without `writes`, that is all. */
INLINE void pass_strip(running_t *run, W(int) places, offset_t first, int columns, bool writes, const sink_t *sink, const job_t *job)
{
    place_t start;
    FOR_PLACES(i)
        start.of[i] = job->g.source[i].origin + first;
    start.columns = columns;
    cursor_t c;
    block_t block;
    point_at(&c, &start, 0);
    read_row(&block, &c, columns == VECTOR, job);

    /* These operators use neither indices nor lengths. */
    position_t at = {1, 1};
    running_t own;
    start_running(&own);
    take_row(&own, &at, &block);
    settle(&own, false);
    UNROLLED for (int rows = 1; rows * ACROSS < WIDTH; rows *= 2) {
        fold_t earlier;
        rows_before(&earlier, &own.settled, rows, places);
        merge_after(&own.settled, &earlier, true);
    }
    carry_over(&run->settled, places);
    carry_over(&run->recent, places);
    const fold_t recent = run->recent;
    run->recent = own.settled;
    merge_after(&run->recent, &recent, true);
    if (!writes)
        return;

    if (EXCLUSIVE) {
        rows_before(&own.settled, &own.settled, 1, places);
        merge_after(&own.settled, &recent, true);
    } else {
        own.settled = run->recent;
    }
    merge_after(&own.settled, &run->settled, true);
    results_t results;
    make_results(&results, &own, &at, columns, &job->g);
    store_results(&results, &block, &c, sink, job);
}

INLINE void pass_strips(__global uchar *scratch, bool writes, const sink_t *sink, const grid_t *grid, job_t job)
{
    FOR_PLACES(i)
        job.g.source[i].run_stride = job.g.source[i].column_stride = 1;
    const number_t worker = (grid->first_batch + get_group_id(0)) * grid->rounds, length = job.g.length;
    const range_t rows = tiles_of(split_of(grid), grid, &job.g);
    const number_t count = grid->splits > 1 ? rows.end - rows.begin : min((number_t)grid->rounds, (number_t)job.g.workers - worker) * length;
    const bool is_needed = writes || split_of(grid) + 1 < grid->splits;
    offset_t first = (worker * length + rows.begin) * ACROSS;
    const offset_t end = first + (grid->rounds && is_needed ? count * ACROSS : 0);
    const uint period = length * ACROSS, step = VECTOR % period;
    W(uint) places = ((uint)rows.begin * ACROSS + BITCAST(W(uint), column_numbers())) % period;

    running_t run;
    start_running(&run);
    if (writes)
        start_split(&run.settled, scratch, worker, grid, sink, &job);
    _Pragma("nounroll") while (first + VECTOR <= end) {
        const offset_t stop = SMALLER(first + SETTLES_AFTER * VECTOR, end);
        _Pragma("nounroll") for (; first + VECTOR <= stop; first += VECTOR) {
            pass_strip(&run, BITCAST(W(int), places), first, VECTOR, writes, sink, &job);
            places = min(places + step, places + step - period);
        }
        fold_merge(&run.settled, &run.recent);
        run.recent = fold_identity();
    }
    /* Only the last split can end with part of a strip. */
    if (writes && first < end)
        pass_strip(&run, BITCAST(W(int), places), first, end - first, true, sink, &job);
    if (!writes && grid->rounds)
        *state_of_split(scratch, split_of(grid), worker, &job) = run.settled;
    end_stores(&job);
}

OUTLINE void summarise_strips(__global uchar *scratch, const sink_t sink, const grid_t grid, const job_t job)
{
    pass_strips(scratch, false, &sink, &grid, job);
}

OUTLINE void write_strips(__global uchar *scratch, const sink_t sink, const grid_t grid, const job_t job)
{
    pass_strips(scratch, true, &sink, &grid, job);
}

__kernel void summarise(SCAN_PARAMETERS)
{
    const job_t job = JOB_OF_KERNEL;
    const sink_t sink = SINK;
    summarise_strips(scratch, sink, grid, job);
}

__kernel void scan_strips(SCAN_PARAMETERS)
{
    const job_t job = JOB_OF_KERNEL;
    const sink_t sink = SINK;
    write_strips(scratch, sink, grid, job);
}
