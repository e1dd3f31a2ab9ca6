/* What load.cl needs once. That file is compiled for each input, as number INPUT. */

#define LOAD_GATHER 0  /* a scalar load per lane */
#define LOAD_SPLAT 1   /* one scalar load for all lanes */
#define LOAD_LOOSE 2   /* vloadn, at any address */
#define LOAD_ALIGNED 3 /* one wide load; rows peel their ends to allow it */
#define LOAD_SHIFTED 4 /* two aligned wide loads, shifted into place */
#define IS_DENSE (LOAD >= LOAD_LOOSE)

/* The planner turns a lone input's strides positive, except along segments. */
#define MAY_REVERSE (INPUTS > 1 || SEGMENTS)

/* NVIDIA skips a block's missing units, and leaves them undefined, unless it is
 * short of registers. Otherwise the first is read again in their place, which costs
 * less than branches, and which maps and top-k rely on. */
#define SKIPS_MISSING (NVIDIA && !MAPS && !SELECTS_K && (IN_BYTES >= 4 || (IN_BYTES == 2 && ONE_RUN)))

#define FROM(name) CAT(name##_, INPUT)
#define UNIT_WORDS (VECTOR * SRC_BYTES / 4)
#define SOURCE(g) (&(g)->source[INPUT])
#define ELEMENTS(in) ((const __global SRC_STORAGE *)(in).of[INPUT])

/* A CPU's own prefetcher stops at each page, and falls behind while the core
 * computes. So each line that is read asks for one further on, which never faults.
 * Columns come back to each row after a few lines, so they look less far. */
INLINE void foresee(const __global void *address)
{
#if ON_CPU && (defined(__x86_64__) || defined(__aarch64__))
    __builtin_prefetch((const void *)((size_t)address + (ROWS == 1 && !PACKED ? 256 : 4096)));
#endif
}

INLINE float half_to_float(ushort bits)
{
#if NVIDIA
    float x;
    asm("{ .reg .f16 h; mov.b16 h, %1; cvt.f32.f16 %0, h; }" : "=f"(x) : "h"(bits));
    return x;
#else
    return vload_half(0, (const __private half *)&bits);
#endif
}
