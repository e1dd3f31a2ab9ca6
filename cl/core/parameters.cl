/* The parameters that every kernel starts with, so that one host routine sets them.
 * A family's come after.
 *
 * A launch is idle if it has no rounds, one split with no tiles, empty views, and zeros for the
 * family's argument. A kernel must then touch no tensor. See src/runtime/warm.h.
 *
 * Read input only through a copy of `geometry`, or in a function that takes it by value. Readers
 * loop over its sources, and llvmpipe 22 crashes on a parameter that is read at a computed offset. */
/* Needs: EACH_INPUT, EACH_TARGET, INPUT_BYTES_, STAGED. */

#define INPUT_PARAMETER(n) const __global uchar *buffer##n,
#define INPUT_POINTER(n) buffer##n + BASE_OF(&geometry.source[n]) * INPUT_BYTES_##n,
#define TARGET_PARAMETER(n) , __global uchar *data##n
#define TARGET_POINTER(n) data##n,

#define PARAMETERS                                                                    \
    EACH_INPUT(INPUT_PARAMETER)                                                       \
    __global uchar *scratch, __global uint *tickets, table_t table,                   \
    __local ulong2 *room, const geometry_t geometry, const grid_t grid,               \
    const targets_t targets EACH_TARGET(TARGET_PARAMETER) STAGE_PARAMETER

#if STAGED
#define STAGE_PARAMETER , const stage_t stage
#define INPUTS_OF_KERNEL ((input_t){{EACH_INPUT(INPUT_POINTER)}, (__local uchar *)room})
#else
#define STAGE_PARAMETER
#define INPUTS_OF_KERNEL ((input_t){{EACH_INPUT(INPUT_POINTER)}})
#endif
#define SINK {{EACH_TARGET(TARGET_POINTER)}, &targets, table}
