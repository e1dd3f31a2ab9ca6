/* Follows where a row lies in its slice, or in its segment if there are any. */
/* Needs: INDEX, REVERSE, SEGMENTED, SEGMENT_OFFSET. */

#if SEGMENTED
#define SCAN_PARAMETERS PARAMETERS, const __global SEGMENT_OFFSET *offsets, const scan_t scan
#define JOB_OF_KERNEL {geometry, scan, INPUTS_OF_KERNEL, offsets}
#else
#define SCAN_PARAMETERS PARAMETERS, const scan_t scan
#define JOB_OF_KERNEL {geometry, scan, INPUTS_OF_KERNEL}
#endif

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

/* Searches the boundaries from `low` on, and tries that one first. */
INLINE void locate_from(position_t *at, INDEX row, long low, INDEX begin, const job_t *job)
{
    INDEX end = job->g.length;
    long high = job->scan.segments + 1;
    _Pragma("nounroll") for (long middle = low; low < high; middle = (low + high) >> 1) {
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
    locate_from(at, row, 0, 0, job);
}

INLINE void locate_next(position_t *at, const job_t *job)
{
    const INDEX row = at->end == job->g.length ? 0 : at->end;
    locate_from(at, row, row ? at->passed + 1 : 0, row, job);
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

INLINE bool is_outside(const position_t *at)
{
    return false;
}

#endif

INLINE bool ends_segment(const position_t *at)
{
    return SEGMENTED && at->left == 0;
}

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
