/* The tensors that a kernel writes, called targets. */

typedef struct {
    target_t of[TARGETS];
} targets_t;

typedef struct {
    __global uchar *data[TARGETS];
    const targets_t *targets;
    table_t table;
} sink_t;

#define TARGET_PARAMETER(n) , __global uchar *data##n
#define TARGET_POINTER(n) data##n,

/* Every kernel starts with these parameters, so one host routine sets them. */
#define PARAMETERS                                                                    \
    input_t buffer, __global uchar *scratch, __global uint *tickets, table_t table,   \
    __local ulong2 *room, const geometry_t geometry, const stage_t stage,             \
    const targets_t targets EACH_TARGET(TARGET_PARAMETER)

#define SINK {{EACH_TARGET(TARGET_POINTER)}, &targets, table}
