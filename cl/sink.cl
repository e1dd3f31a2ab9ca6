/* A kernel's parameters: its inputs, and the tensors that it writes, called targets. */

typedef struct {
    target_t of[TARGETS];
} targets_t;

typedef struct {
    __global uchar *data[TARGETS];
    const targets_t *targets;
    table_t table;
} sink_t;

#define INPUT_PARAMETER(n) const __global uchar *buffer##n,
#define INPUT_POINTER(n) buffer##n + geometry.source[n].base * INPUT_BYTES_##n,
#define TARGET_PARAMETER(n) , __global uchar *data##n
#define TARGET_POINTER(n) data##n,

/* Every kernel starts with these parameters, so one host routine sets them. */
#define PARAMETERS                                                                    \
    EACH_INPUT(INPUT_PARAMETER)                                                       \
    __global uchar *scratch, __global uint *tickets, table_t table,                   \
    __local ulong2 *room, const geometry_t geometry, const stage_t stage,             \
    const targets_t targets EACH_TARGET(TARGET_PARAMETER)

#define INPUTS_OF_KERNEL ((input_t){{EACH_INPUT(INPUT_POINTER)}})
#define SINK {{EACH_TARGET(TARGET_POINTER)}, &targets, table}

/* A worker's first output in a target. */
INLINE spot_t find_output(int target, const sink_t *sink, number_t worker, const geometry_t *g)
{
    const target_t *t = &sink->targets->of[target];
    spot_t spot = find_worker(worker, t->stride[0] * COLUMNS, t->stride[1], AXIS_WORDS + INPUTS + target, g, sink->table);
    spot.offset += t->offset;
    return spot;
}
