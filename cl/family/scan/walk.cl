/* The kernel for columns on a GPU. A work-item walks down the rows of a split, and loads AHEAD of them at a
 * time. Where slices are too short to keep enough loads in flight, it has several WORKERS. */
/* Needs: AHEAD, IN_STEP, WORKERS. */

#define FOR_WORKERS(w) UNROLLED for (int w = 0; w < WORKERS; w++)

/* Where rows are not aligned, neighbouring subgroups each write part of a sector of memory. That is only fast if they
 * do so at about the same time. */
INLINE void keep_step(void)
{
#if IN_STEP
    MEET(CLK_LOCAL_MEM_FENCE);
#endif
}

INLINE void walk(__global uchar *scratch, number_t first_worker, const sink_t sink, const grid_t grid, const job_t job)
{
    const range_t rows = tiles_of(split_of(&grid), &grid, &job.g);
    const number_t workers = job.g.workers, apart = get_local_size(0);
    if (!IN_STEP && first_worker >= workers)
        return;
    place_t start[WORKERS];
    running_t run[WORKERS];
    position_t at[WORKERS];
    FOR_WORKERS(w) {
        const number_t worker = min(first_worker + w * apart, workers - 1);
        start[w] = find_input(worker, &job.g, sink.table);
        start_running(&run[w]);
        if (rows.begin < rows.end) {
            start_split(&run[w].settled, scratch, worker, &grid, &sink, &job);
            locate_row(&at[w], rows.begin, &job);
        }
    }
    _Pragma("nounroll") for (offset_t row = rows.begin; row < (offset_t)rows.end; row += AHEAD) {
        block_t blocks[WORKERS][AHEAD];
        cursor_t c;
        FOR_WORKERS(w) {
            UNROLLED for (int k = 0; k < AHEAD; k++) {
                point_at(&c, &start[w], SMALLER(row + k, (offset_t)rows.end - 1));
                read_row(&blocks[w][k], &c, false, &job);
            }
        }
        FOR_WORKERS(w) {
            UNROLLED for (int k = 0; k < AHEAD; k++) {
                keep_step();
                if (row + k < (offset_t)rows.end && first_worker + w * apart < workers) {
                    results_t results;
                    point_at(&c, &start[w], row + k);
                    pass_boundary(&run[w], &at[w], &job);
                    scan_row(&results, &run[w], &at[w], &blocks[w][k], &job);
                    store_results(&results, &blocks[w][k], &c, &sink, &job);
                }
            }
            settle(&run[w], true);
        }
    }
    FOR_WORKERS(w)
        if (rows.begin < rows.end && rows.end == (number_t)job.g.length && first_worker + w * apart < workers)
            end_slice(&run[w].settled, first_worker + w * apart, &sink, &job);
}

__kernel void scan_columns(SCAN_PARAMETERS)
{
    const job_t job = JOB_OF_KERNEL;
    const sink_t sink = SINK;
    const number_t batch = grid.first_batch + get_group_id(0);
    walk(scratch, batch * WORKERS * (uint)get_local_size(0) + (uint)get_local_id(0), sink, grid, job);
}
