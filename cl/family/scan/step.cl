/* Takes one row into a running state, and makes that row's results. Here a block is one vector, with an
 * element for each of its columns. */
/* Needs: COLUMNS, EACH_ARRAY, EACH_RESULT, EACH_SLOT, EXCLUSIVE, RAGGED, READS_ANYWHERE,
 * SEGMENTED, VECTOR. */

/* An operator that can take elements lightly gathers the latest few in `recent`. Call settle() at least
 * every 24 rows. See ops/slot/prefix.cl. */
typedef struct {
    fold_t settled, recent;
} running_t;

#define SLOT_STEP(n) step_##n(&run->settled.slot##n, &run->recent.slot##n, b);
#define SO_FAR(n, goes_on) so_far_##n(run->settled.slot##n, run->recent.slot##n, goes_on)
#define SLOT_SETTLE(n) run->settled.slot##n = SO_FAR(n, goes_on);

#define SLOT_MERGE_LIGHTLY(n) state->slot##n = merge_lightly_##n(earlier->slot##n, state->slot##n);
#define SLOT_MERGE_AFTER(n) state->slot##n = merge_##n(earlier->slot##n, state->slot##n);

INLINE void merge_after(fold_t *state, const fold_t *earlier, bool lightly)
{
    if (lightly) {
        EACH_SLOT(SLOT_MERGE_LIGHTLY)
    } else {
        EACH_SLOT(SLOT_MERGE_AFTER)
    }
}

INLINE void start_running(running_t *run)
{
    run->settled = fold_identity();
    run->recent = fold_identity();
}

/* Unless it `goes_on` to take many more, a state is settled lightly. */
INLINE void settle(running_t *run, bool goes_on)
{
    EACH_SLOT(SLOT_SETTLE)
    run->recent = fold_identity();
}

/* Field by field, since this stands in unrolled loops: see UNKNOWN_BOUND. */
INLINE void point_at(cursor_t *c, const place_t *start, offset_t row)
{
    FOR_PLACES(i)
        c->start.of[i] = start->of[i];
#if RAGGED
    c->start.columns = start->columns;
#endif
    c->index = 0;
    c->row = row;
    c->spacing = 1;
}

#define FILL_IDLE(type, name) b->name[0] = PICK_V(type, column_numbers() < b->columns, b->name[0], 1);

/* A row that `is_whole` lies inside every input's view. */
INLINE void read_row(block_t *b, const cursor_t *c, bool is_whole, const job_t *job)
{
    if (READS_ANYWHERE || is_whole)
        read_block(b, job->in, c, 1, &job->g);
    else
        read_edge(b, job->in, c, c->row, c->row, c->row + 1, &job->g);
    /* Idle columns hold another worker's elements, or in place its results. Those could steer an operator's
     * way through the whole vector, and so its rounding. */
    if (RAGGED && RARELY(b->columns < COLUMNS)) {
        EACH_ARRAY(FILL_IDLE)
    }
}

INLINE void take_row(running_t *run, position_t *at, block_t *b)
{
    b->index = index_of_row(at);
    if (!is_outside(at)) {
        EACH_SLOT(SLOT_STEP)
    }
    move_on(at, 1);
}

/* EACH_RESULT gives a target, whether it has `_values` or `_indices`, and their slots as in EACH_OUTPUT. */
#define DECLARE_RESULT(t, kind, n, other) packed_##t of##t[parts_##t];
#define RESULT_BYTES(t) ((int)sizeof(packed_##t) / VECTOR * parts_##t)
#define FOR_PARTS(p, t) UNROLLED for (int p = 0; p < parts_##t; p++)

/* Structs may be packed, so no pointer is taken to their fields. */
#define MAKE_RESULT(t, kind, n, other)                                                              \
    packed_##t made##t[parts_##t];                                                                  \
    prefix##kind##_##n(made##t, SO_FAR(n, false), SO_FAR(other, false), length, columns, g);        \
    FOR_PARTS(p, t)                                                                                 \
        results->of##t[p] = made##t[p];
#define STORE_RESULT(t, kind, n, other)                                                             \
    packed_##t stored##t[parts_##t];                                                                \
    FOR_PARTS(p, t)                                                                                 \
        stored##t[p] = results->of##t[p];                                                           \
    const long at##t = offset_in_##t(c, c->row, sink, &job->g);                                     \
    if (!job->scan.bypasses || !bypass_cache_##t(stored##t, b->columns, at##t, sink, &job->g))      \
        store_vector_##t(stored##t, b, 0, at##t, sink, &job->g);

typedef struct {
    EACH_RESULT(DECLARE_RESULT)
} results_t;

INLINE void make_results(results_t *results, const running_t *run, const position_t *at, int columns, const geometry_t *g)
{
    const long length = is_outside(at) ? 0 : at->taken;
    EACH_RESULT(MAKE_RESULT)
}

INLINE void store_results(const results_t *results, const block_t *b, const cursor_t *c, const sink_t *sink, const job_t *job)
{
    EACH_RESULT(STORE_RESULT)
}

/* Stores that bypass the cache are in no order, until this. */
INLINE void end_stores(const job_t *job)
{
#if BYPASSES_CACHE
    if (job->scan.bypasses)
        __builtin_ia32_sfence();
#endif
}

/* Comes before each row, unless the boundaries are known already. */
INLINE void pass_boundary(running_t *run, position_t *at, const job_t *job)
{
    if (SEGMENTED && at->left == 0) {
        locate_next(at, job);
        start_running(run);
    }
}

INLINE void scan_row(results_t *results, running_t *run, position_t *at, block_t *b, const job_t *job)
{
    if (EXCLUSIVE)
        make_results(results, run, at, b->columns, &job->g);
    take_row(run, at, b);
    if (!EXCLUSIVE)
        make_results(results, run, at, b->columns, &job->g);
}
