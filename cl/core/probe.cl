/* Tells the host a number that only the compiler knows, without running
 * anything: each kernel's required group size is four bits of ANSWER. */
/* Needs: GIVES_VALUES, OWN, PROBES_OPERATOR, STATE_BYTES. */

/* Numbered as in src/runtime/probe.c. */
#ifdef cl_khr_fp64
#define TYPE_NUMBER (IS(int) + 2 * IS(uint) + 3 * IS(long) + 4 * IS(ulong) + 5 * IS(float) + 6 * IS(double) + \
                     7 * IS(float2) + 8 * IS(double2))
#else
#define TYPE_NUMBER (IS(int) + 2 * IS(uint) + 3 * IS(long) + 4 * IS(ulong) + 5 * IS(float) + 7 * IS(float2))
#endif

#define SIZED(n) __attribute__((reqd_work_group_size(1 + (ANSWER >> 4 * n) % 16, 1, 1)))
/* In a function, a declaration cannot start with __kernel. */
#define KERNEL(n, size) void __kernel size foldcl_digit##n(__global int *unused)
#define EACH_DIGIT(line) line(0) line(1) line(2) line(3) line(4) line(5)

#if PROBES_OPERATOR

/* A source that strays from the interface fails to build here. */
void foldcl_interface(OWN(state_t) *state, OWN(value_t) x, long index, long length)
{
    *state = OWN(identity)();
    OWN(take)(state, x, index);
    *state = OWN(merge)(*state, *state);
#if GIVES_INDICES
    index = OWN(locate)(*state);
#endif
}

/* NVIDIA's compiler misses a function only when a kernel calls it. */
#if defined(cl_nv_pragma_unroll) || defined(__NV_CL_C_VERSION)
__kernel void foldcl_calls_interface(__global long *numbers)
{
    OWN(state_t) state;
    foldcl_interface(&state, *(__global OWN(value_t) *)numbers, numbers[1], numbers[2]);
#if GIVES_VALUES
    (void)OWN(finish)(state, numbers[2]);
#endif
}
#endif

#if GIVES_VALUES
#define IS(type) __builtin_types_compatible_p(__typeof__(OWN(finish)(OWN(identity)(), 0l) + 0), type)
#else
#define IS(type) __builtin_types_compatible_p(int, type)
#endif
#define STATE_BYTES (sizeof(OWN(state_t)) < 2047 ? sizeof(OWN(state_t)) : 2047)
#define ANSWER (TYPE_NUMBER | STATE_BYTES << 4 | __alignof__(OWN(state_t)) / 4 << 15)
#define DEFINITION(n) KERNEL(n, SIZED(n)) {}

#else

/* This is inside the function that knows the map's type. The kernels are declared here, and keep
 * their sizes when they are defined. */
#define IS(type) __builtin_types_compatible_p(foldcl_map_t, type)
#define ANSWER TYPE_NUMBER
#define DECLARATION(n) KERNEL(n, SIZED(n));
    EACH_DIGIT(DECLARATION)
}
#define DEFINITION(n) KERNEL(n, ) {}

#endif

EACH_DIGIT(DEFINITION)
