/* A target is a tensor that a kernel writes, and the sink is all of them. */
/* Needs: COLUMNS, FLAT_TARGETS, INPUTS, TARGETS. */

typedef struct {
    target_t of[TARGETS];
} targets_t;

typedef struct {
    __global uchar *data[TARGETS];
    const targets_t *targets;
    table_t table;
} sink_t;

/* A worker's first output in a target. */
INLINE spot_t find_output(int target, const sink_t *sink, number_t worker, const geometry_t *g)
{
    const target_t *t = &sink->targets->of[target];
    spot_t spot = {(long)worker * t->stride[0]};
    if (!FLAT_TARGETS)
        spot = find_worker(worker, t->stride[0] * COLUMNS, t->stride[1], AXIS_WORDS + INPUTS + target, g, sink->table);
    spot.offset += t->offset;
    return spot;
}
