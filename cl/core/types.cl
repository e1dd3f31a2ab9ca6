/* Vector types by width. Input is read in vectors of VECTOR components, V(type).
 * States and results have WIDTH components, W(type), one per output. Component j of
 * a vector belongs to output j % COLUMNS, so a vector holds ROWS elements of each:
 *   COLUMNS == 1        the vector lies along the reduced axis;
 *   COLUMNS == VECTOR   it lies across outputs;
 *   between             it covers several short rows, and may have idle components. */
/* Needs: BREAKS_SIGNS, CALLS_ARE_CHEAP, INDEX, INPUTS, IN_KIND, OFFSET, ON_CPU, PACK, PLACES,
 * RAGGED, ROLLS_CALLS, STAGED, UNOPTIMISED, UNROLL, USES_FP64, VALUE, VECTOR, WIDTH. */

#if USES_FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE(a, b) a##b
#define CAT(a, b) PASTE(a, b)
#if UNOPTIMISED
#define INLINE static
#else
#define INLINE static inline __attribute__((always_inline))
#endif
/* POCL compiles a kernel's body three times, and again around each barrier, but
 * a function only once. So there, large pieces stay functions. */
#if CALLS_ARE_CHEAP
#define OUTLINE static __attribute__((noinline))
#else
#define OUTLINE INLINE
#endif
#define UNROLLED _Pragma("unroll")
/* An unrolled loop may fill a struct, copy it and fill it again, and Mesa then drops the first stores.
 * It cannot unroll up to an unknown bound. CALLS is the bound of a loop that calls the caller's code. */
#define UNKNOWN_BOUND(count) ((count) + (get_work_dim() == 0))
#if ROLLS_CALLS
#define CALLS(count) UNKNOWN_BOUND(count)
#else
#define CALLS(count) (count)
#endif
/* Keeps the code under a condition out of the way of the common path. */
#if defined(__clang__) && ON_CPU
#define RARELY(condition) __builtin_expect((condition) != 0, 0)
#else
#define RARELY(condition) (condition)
#endif

#if VECTOR == 1
#define V(type) type
#else
#define V(type) CAT(type, VECTOR)
#endif
#if WIDTH == 1
#define W(type) type
#else
#define W(type) CAT(type, WIDTH)
#endif

#define CONVERT(type, x) CAT(convert_, type)(x)
#define BITCAST(type, x) CAT(as_, type)(x)

/* The kinds of element type. IN_KIND, IN_BYTES and VALUE describe what the present
 * operator takes in: the input's elements, or a map's values. */
#define KIND_BOOL 0
#define KIND_SIGNED 1
#define KIND_UNSIGNED 2
#define KIND_REAL 3
#define KIND_COMPLEX 4
#define IN_IS_REAL (IN_KIND == KIND_REAL)

/* Traits of the six types that arithmetic is done in. */
#define SIGNED(type) CAT(SIGNED_, type)
#define SIGNED_int int
#define SIGNED_uint int
#define SIGNED_float int
#define SIGNED_long long
#define SIGNED_ulong long
#define SIGNED_double long
#define UNSIGNED(type) CAT(u, SIGNED(type))

#define LOWEST(type) CAT(LOWEST_, type)
#define LOWEST_int INT_MIN
#define LOWEST_uint 0u
#define LOWEST_float (-INFINITY)
#define LOWEST_long LONG_MIN
#define LOWEST_ulong 0ul
#define LOWEST_double ((double)-INFINITY)

#define HIGHEST(type) CAT(HIGHEST_, type)
#define HIGHEST_int INT_MAX
#define HIGHEST_uint UINT_MAX
#define HIGHEST_float INFINITY
#define HIGHEST_long LONG_MAX
#define HIGHEST_ulong ULONG_MAX
#define HIGHEST_double ((double)INFINITY)

#define IS_REAL(type) CAT(IS_REAL_, type)
#define IS_REAL_int 0
#define IS_REAL_uint 0
#define IS_REAL_float 1
#define IS_REAL_long 0
#define IS_REAL_ulong 0
#define IS_REAL_double 1

#define BITS(type) CAT(BITS_, SIGNED(type))
#define BITS_int 32
#define BITS_long 64

/* The parts of a real. Limits are made from bits, since literals may be narrowed to f32. S is V or W. */
#define FRACTION(type) (BITS(type) == 64 ? 52 : 23)
#define BIAS(type) (BITS(type) == 64 ? 1023 : 127)
#define LEAST_NORMAL(type) BITCAST(type, (SIGNED(type))1 << FRACTION(type))
#define FINITE_MAX(type) BITCAST(type, ((SIGNED(type))(2 * BIAS(type) + 1) << FRACTION(type)) - 1)
#define EXPONENT(S, type, x) ((BITCAST(S(SIGNED(type)), x) >> FRACTION(type) & (2 * BIAS(type) + 1)) - BIAS(type))
#define POWER(type, exponent) BITCAST(W(type), (CONVERT(W(SIGNED(type)), exponent) + BIAS(type)) << FRACTION(type))

/* mask ? a : b by component, where the mask comes from comparing any type. */
#if BREAKS_SIGNS
#define CONDITION(type, mask) (CONVERT(type, mask) != 0)
#else
#define CONDITION(type, mask) CONVERT(type, mask)
#endif
#define PICK_V(type, mask, a, b) (CONDITION(V(SIGNED(type)), mask) ? (V(type))(a) : (V(type))(b))
#define PICK_W(type, mask, a, b) (CONDITION(W(SIGNED(type)), mask) ? (W(type))(a) : (W(type))(b))

/* Load and store a vector of `count` components at any address of one. POCL's vloadn and vstoren
 * work in small pieces, which are not always put together again. */
#if ON_CPU && defined(__clang__)
#define LOAD_LOOSE(type, count, from) \
    ({ typedef type __attribute__((aligned(1))) loose_t; *(const __global loose_t *)(from); })
#define STORE_LOOSE(type, count, x, to) \
    ({ typedef type __attribute__((aligned(1))) loose_t; *(__global loose_t *)(to) = (x); })
#else
#define LOAD_LOOSE(type, count, from) CAT(vload, count)(0, from)
#define STORE_LOOSE(type, count, x, to) CAT(vstore, count)(x, 0, to)
#endif

/* Lets a vector be indexed. */
#define COMPONENTS_V(type) union { V(type) all; type at[VECTOR]; }
#define COMPONENTS_W(type) union { W(type) all; type at[WIDTH]; }

#define value_v V(VALUE)
#define value_w W(VALUE)
typedef W(INDEX) index_w;

/* A block makes so many steps along the run. Each gives one vector, unless the reader transposes. */
#define STEPS (UNROLL / PACK)

#define NO_INDEX HIGHEST(INDEX)

/* Offsets in the input, and numbers of workers and tiles, take 32 bits where
 * that is enough: a GPU needs two to four instructions for each 64-bit one. */
typedef OFFSET offset_t;
typedef UNSIGNED(OFFSET) number_t;

/* An offset in each input, and then in each target that has their shape. */
typedef struct {
    offset_t of[PLACES];
#if RAGGED
    offset_t columns; /* that exist, from the worker's first */
#endif
} place_t;
#define FOR_PLACES(i) UNROLLED for (int i = 0; i < PLACES; i++)

typedef struct {
    const __global uchar *of[INPUTS];
#if STAGED
    __local uchar *room;
#endif
} input_t;

#define STRATEGY_ITEM 1
#define STRATEGY_SUBGROUP 2
#define STRATEGY_GROUP 3
