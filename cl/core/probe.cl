/* Tells the host a number that only the compiler knows, without running
 * anything: each kernel's required group size is four bits of ANSWER. */
/* Needs: GIVES_INDICES, GIVES_VALUES, PROBES_OPERATOR, STATE_BYTES. */

/* Numbered as in src/runtime/probe.c. */
#define IS_TYPE(x, type) __builtin_types_compatible_p(__typeof__((x) + 0), type)
#define TYPE_NUMBER(x)                                                                        \
    (IS_TYPE(x, int) + 2 * IS_TYPE(x, uint) + 3 * IS_TYPE(x, long) + 4 * IS_TYPE(x, ulong) + \
     5 * IS_TYPE(x, float) + 6 * IS_DOUBLE(x))
#ifdef cl_khr_fp64
#define IS_DOUBLE(x) IS_TYPE(x, double)
#else
#define IS_DOUBLE(x) 0
#endif

#if PROBES_OPERATOR

/* A source that strays from the interface fails to build here. */
void the_interface_of_an_operator(state_t *state, value_t x, long index, long length)
{
    *state = identity();
    take(state, x, index);
    *state = merge(*state, *state);
#if GIVES_INDICES
    index = locate(*state);
#endif
}

/* NVIDIA's compiler misses a function only when a kernel calls it. */
#if defined(cl_nv_pragma_unroll) || defined(__NV_CL_C_VERSION)
__kernel void calls_the_interface(__global long *numbers)
{
    state_t state;
    the_interface_of_an_operator(&state, (value_t)numbers[0], numbers[1], numbers[2]);
#if GIVES_VALUES
    (void)finish(state, numbers[2]);
#endif
}
#endif

#if GIVES_VALUES
#define RESULT_NUMBER TYPE_NUMBER(finish(identity(), 0l))
#else
#define RESULT_NUMBER 1
#endif
#define STATE_BYTES (sizeof(state_t) < 2047 ? sizeof(state_t) : 2047)
#define ANSWER (RESULT_NUMBER | STATE_BYTES << 3 | __alignof__(state_t) / 4 << 14)

#else
#define ANSWER TYPE_NUMBER((caller_type)0)
#endif

#define DIGIT(n) __kernel __attribute__((reqd_work_group_size(1 + (ANSWER >> 4 * n) % 16, 1, 1))) void digit##n(__global int *unused) {}
DIGIT(0) DIGIT(1) DIGIT(2) DIGIT(3) DIGIT(4)
