/* Merges the states of a sorted list into those of their cells. The order depends only on the list.
 *
 * A cell may have nearly all the entries, so it is not left to one work-item. First every FAN-th entry
 * takes in those of its cell up to the next such, then every FAN * FAN-th does, and so on. */
/* Needs: LIST. */

#define SORTED LIST(bins.sorted_list)

/* `step` is the span that entries have taken in so far. */
__kernel void merge_spans(BINS_PARAMETERS)
{
    FOR_JOBS(job, bins.jobs ? (LISTED + bins.step * FAN - 1) / (bins.step * FAN) : 0) {
        const uint first = job * bins.step * FAN, beyond = min(first + bins.step * FAN, LISTED);
        const uint2 head = SORTED[first];
        if (first + bins.step >= beyond || SORTED[first + bins.step].x != head.x)
            continue;
        fold_t state, other;
        load_state(&state, RUN_STATES + head.y);
        _Pragma("unroll 1") for (uint at = first + bins.step; at < beyond && SORTED[at].x == head.x; at += bins.step) {
            load_state(&other, RUN_STATES + SORTED[at].y);
            fold_merge(&state, &other);
        }
        RUN_STATES[head.y] = state;
    }
}

/* The work-item of a cell's first entry does the rest. `step` is the longest span. */
__kernel void merge_cells(BINS_PARAMETERS)
{
    FOR_JOBS(job, bins.jobs ? LISTED : 0) {
        const uint cell = SORTED[job].x, listed = LISTED;
        if (job > 0 && SORTED[job - 1].x == cell)
            continue;
        fold_t state, other;
        load_state(&state, (__global fold_t *)scratch + cell);
        _Pragma("unroll 1") for (uint at = job, span = 1; at < listed && SORTED[at].x == cell; at += span) {
            load_state(&other, RUN_STATES + SORTED[at].y);
            fold_merge(&state, &other);
            while (span < bins.step && (at & (span * FAN - 1)) == 0)
                span *= FAN;
        }
        ((__global fold_t *)scratch)[cell] = state;
    }
}
