/* Follows where a row lies in its slice, or in its segment if there are any. */
/* Needs: INDEX, KEPT_RANK, REVERSE, SEGMENTED, SEGMENT_OFFSET. */

#if SEGMENTED
#define SCAN_PARAMETERS PARAMETERS, const __global SEGMENT_OFFSET *offsets, const scan_t scan
#define JOB_OF_KERNEL {with_constants(geometry), scan, INPUTS_OF_KERNEL, offsets}
#else
#define SCAN_PARAMETERS PARAMETERS, const scan_t scan
#define JOB_OF_KERNEL {with_constants(geometry), scan, INPUTS_OF_KERNEL}
#endif

/* With one or two kept axes, a worker is found with no branches. */
INLINE geometry_t with_constants(geometry_t g)
{
    g.kept_rank = KEPT_RANK ? KEPT_RANK : g.kept_rank;
    return g;
}

/* What all of a launch's work-items read. */
typedef struct {
    geometry_t g;
    scan_t scan;
    input_t in;
#if SEGMENTED
    const __global SEGMENT_OFFSET *offsets;
#endif
} job_t;

typedef struct {
    INDEX taken; /* the segment's rows before this one */
    INDEX left;  /* and the others */
#if SEGMENTED
    INDEX end;     /* the row that follows the segment */
    INDEX outside; /* 1 before the first segment and after the last */
    long passed;   /* boundaries */
#endif
} position_t;

#if SEGMENTED

/* The row at which a segment starts, or the last one ends. Even bad offsets give one in the slice. */
INLINE INDEX boundary(long number, const job_t *job)
{
    const long given = REVERSE ? job->scan.segments - number : number;
    const long offset = clamp((long)job->offsets[job->scan.first_offset + given * job->scan.offset_stride], 0l, job->g.length);
    return REVERSE ? job->g.length - offset : offset;
}

/* Searches the boundaries from `low` on, in leaps that grow from the given one. The last before those is `begin`. */
INLINE void locate_from(position_t *at, INDEX row, long low, long leap, INDEX begin, const job_t *job)
{
    INDEX end = job->g.length;
    long high = job->scan.segments + 1;
    _Pragma("nounroll") for (; low < high; leap = min(2 * leap + 1, high)) {
        const long middle = low + min(leap, (high - low) >> 1);
        const INDEX found = boundary(middle, job);
        low = found <= row ? middle + 1 : low;
        begin = found <= row ? found : begin;
        high = found <= row ? high : middle;
        end = found <= row ? end : found;
    }
    at->taken = row - begin;
    at->left = end - row;
    at->end = end;
    at->outside = low == 0 || low > job->scan.segments;
    at->passed = low;
}

INLINE void locate_row(position_t *at, INDEX row, const job_t *job)
{
    locate_from(at, row, 0, job->scan.segments, 0, job);
}

INLINE void locate_next(position_t *at, const job_t *job)
{
    const INDEX row = at->end == job->g.length ? 0 : at->end;
    locate_from(at, row, row ? at->passed + 1 : 0, 0, row, job);
}

/* For a row that is likely to lie a little after another. */
INLINE void locate_near(position_t *at, INDEX row, const position_t *other, const job_t *job)
{
    const INDEX begin = other->end - other->left - other->taken;
    locate_from(at, row, row >= begin ? other->passed : 0, 0, row >= begin ? begin : 0, job);
}

INLINE bool is_outside(const position_t *at)
{
    return at->outside;
}

#else

INLINE void locate_row(position_t *at, INDEX row, const job_t *job)
{
    at->taken = (INDEX)job->scan.before + row;
    at->left = (INDEX)job->g.length - row + (INDEX)job->scan.after;
}

INLINE void locate_next(position_t *at, const job_t *job)
{
    at->taken = 0;
    at->left = job->g.length;
}

INLINE void locate_near(position_t *at, INDEX row, const position_t *other, const job_t *job)
{
    locate_row(at, row, job);
}

INLINE bool is_outside(const position_t *at)
{
    return false;
}

#endif

INLINE void move_on(position_t *at, INDEX rows)
{
    at->taken += rows;
    at->left -= rows;
}

/* Indices count forwards, whichever way the scan goes. */
INLINE INDEX index_of_row(const position_t *at)
{
    return REVERSE ? at->left - 1 : at->taken;
}
