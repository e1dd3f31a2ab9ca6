/* A span is what one job selects from: a slice, or one segment of it. Offsets are clamped to the
 * axis, so that bad ones are harmless. */
/* Needs: ROWS, SEGMENT_OFFSET, UNROLL. */

#ifdef SEGMENT_OFFSET
#define SELECT_PARAMETERS PARAMETERS, const __global SEGMENT_OFFSET *offsets, const select_t selection
#define OFFSETS offsets
typedef const __global SEGMENT_OFFSET *offsets_t;
#else
#define SELECT_PARAMETERS PARAMETERS, const select_t selection
#define OFFSETS scratch
typedef const __global uchar *offsets_t;
#endif

typedef struct {
    place_t input;
    number_t row, segment;
    number_t busy; /* 0 if the job has nothing to do; the span is then empty */
} span_t;

#ifdef SEGMENT_OFFSET

INLINE long segment_start(long segment, offsets_t offsets, const select_t *s, const geometry_t *g)
{
    return clamp((long)offsets[s->offsets_at + segment * s->offsets_stride], 0l, g->length);
}

/* The last segment that starts at or before an element, or else the first. */
INLINE number_t segment_at(long element, offsets_t offsets, const select_t *s, const geometry_t *g)
{
    long low = 0;
    for (long high = s->segments - 1; low < high;) {
        const long middle = high - (high - low) / 2;
        const bool reached = segment_start(middle, offsets, s, g) <= element;
        low = reached ? middle : low;
        high = reached ? high : middle - 1;
    }
    return low;
}

INLINE number_t jobs_in_row(const select_t *s, const geometry_t *g)
{
    return s->shortest ? ((number_t)g->length - 1) / s->shortest + 1 : (number_t)s->segments;
}

/* Also gives the geometry the segment's run. A long segment holds several of the elements that jobs
 * look at, and goes to the first. */
INLINE span_t open_span(number_t job, offsets_t offsets, table_t table, const select_t *s, geometry_t *g)
{
    span_t span;
    const number_t rows = g->workers, in_row = jobs_in_row(s, g);
    const bool exists = job < rows * in_row;
    job = exists ? job : 0;
    span.row = s->rows_first ? job % rows : job / in_row;
    const number_t number = s->rows_first ? job / rows : job % in_row;
    const long element = (long)number * s->shortest;
    span.segment = s->shortest ? segment_at(element, offsets, s, g) : number;
    const long begin = segment_start(span.segment, offsets, s, g);
    const long length = max(segment_start((long)span.segment + 1, offsets, s, g) - begin, 0l);
    const bool is_first = !s->shortest || (begin <= element && element - begin < s->shortest);
    span.busy = exists && is_first && length >= s->shortest && length <= s->longest;
    span.input = find_input(span.row, g, table);
    FOR_PLACES(i)
        span.input.of[i] += begin * g->source[i].run_stride;
    const offset_t tile_rows = (ROWS * UNROLL) << g->run_lanes_log2;
    g->run_length = span.busy ? length : 0;
    g->tiles = ((offset_t)g->run_length + tile_rows - 1) / tile_rows;
    return span;
}

INLINE count_t span_length(const geometry_t *g) { return g->run_length; }

#else

INLINE number_t jobs_in_row(const select_t *s, const geometry_t *g) { return 1; }

INLINE span_t open_span(number_t job, offsets_t offsets, table_t table, const select_t *s, geometry_t *g)
{
    span_t span;
    span.busy = job < g->workers;
    span.row = span.busy ? job : 0;
    span.segment = 0;
    span.input = find_input(span.row, g, table);
    return span;
}

INLINE count_t span_length(const geometry_t *g) { return g->length; }

#endif

/* From a row's first result in a target to one of the span's. */
INLINE long result_shift(int target, const span_t *span, long number, const select_t *s)
{
    return (long)span->segment * s->segment_stride[target] + number * s->depth_stride[target];
}
