/* Stores a panel's results on a CPU. Only whole lines of memory can bypass the cache, and the vectors of most rows straddle
 * them. So if the panel COLLECTS_LINES, a few workers put their results in a buffer, which is then stored line by line. */
/* Needs: COLLECTS_LINES, DEPTH, EACH_RESULT, INPUTS, PLACES, RAGGED, VECTOR. */

#if COLLECTS_LINES && BYPASSES_CACHE

/* Their vectors make whole lines. With many more, loads and stores would take turns instead of overlapping. */
#define COLLECTED_WORKERS 4

/* Each target's row has the last line of the workers before, and then room for vectors of up to 128 bytes. */
#define COLLECTED_ROW (64 + COLLECTED_WORKERS * 128)
#define LINE_BUFFER(name) uchar name[(PLACES - INPUTS) * DEPTH * COLLECTED_ROW] __attribute__((aligned(64)))

INLINE uchar *collected(uchar *buffer, int target, offset_t row)
{
    return buffer + (target * DEPTH + (uint)row % DEPTH) * COLLECTED_ROW + 64;
}

/* By a copy, since the widest vectors would claim more alignment than a line has. */
#define COLLECT_RESULT(t, kind, n, other)      \
    const packed_##t x##t = results->of##t[0]; \
    __builtin_memcpy(collected(buffer, t, c->row) + worker % COLLECTED_WORKERS * sizeof x##t, &x##t, sizeof x##t);

/* `worker` counts from the panel's first. */
INLINE void put_results(uchar *buffer, number_t worker, const results_t *results, const block_t *b, const cursor_t *c,
                        const sink_t *sink, const job_t *job)
{
    EACH_RESULT(COLLECT_RESULT)
}

/* Less than a line, in pieces whose sizes are constants. */
INLINE void store_part_of_line(__global uchar *out, const uchar *from, int bytes)
{
    UNROLLED for (int part = 32; part >= 1; part /= 2) {
        const int done = bytes & -2 * part;
        if (bytes & part)
            __builtin_memcpy(out + done, from + done, part);
    }
}

/* Whatever does not fill a line is left for the next call, unless this one `ends` the row. */
INLINE void store_lines(__global uchar *out, uchar *from, int bytes, bool starts, bool ends, bool bypasses)
{
    int at = -(int)((size_t)out % 64);
    if (RARELY(starts && at)) {
        at = min(at + 64, bytes);
        store_part_of_line(out, from, at);
    }
    _Pragma("nounroll") for (; at + 64 <= bytes; at += 64) {
        uint16 line;
        __builtin_memcpy(&line, from + at, 64);
        if (bypasses)
            __builtin_nontemporal_store(line, (__global uint16 *)(out + at));
        else
            __builtin_memcpy(out + at, &line, 64);
    }
    if (RARELY(ends))
        store_part_of_line(out + at, from + at, bytes - at);
    else
        __builtin_memcpy(from - 64, from + bytes - 64, 64);
}

#define STORE_COLLECTED(t, kind, n, other)                                                           \
    store_lines(sink->data[t] + (offset_in_##t(c, row, sink, &job->g) - before) * RESULT_BYTES(t),   \
                collected(buffer, t, row), (before + columns) * RESULT_BYTES(t), worker < COLLECTED_WORKERS, ends, \
                job->scan.bypasses);

/* Follows a worker's turn, which has taken `c` from the row `begin`. The last of `count` workers ends the panel. */
INLINE void end_turn(uchar *buffer, number_t worker, number_t count, offset_t begin, const cursor_t *c, const sink_t *sink,
                     const job_t *job)
{
    const bool ends = worker + 1 == count;
    if (!ends && (worker + 1) % COLLECTED_WORKERS)
        return;
    const int before = worker % COLLECTED_WORKERS * VECTOR;
#if RAGGED
    const int columns = SMALLER(c->start.columns, VECTOR);
#else
    const int columns = VECTOR;
#endif
    _Pragma("nounroll") for (offset_t row = begin; row < c->row; row++) {
        EACH_RESULT(STORE_COLLECTED)
    }
}

#else

#define LINE_BUFFER(name) uchar *const name = 0

INLINE void put_results(uchar *buffer, number_t worker, const results_t *results, const block_t *b, const cursor_t *c,
                        const sink_t *sink, const job_t *job)
{
    store_results(results, b, c, sink, job);
}

INLINE void end_turn(uchar *buffer, number_t worker, number_t count, offset_t begin, const cursor_t *c, const sink_t *sink,
                     const job_t *job)
{
}

#endif
