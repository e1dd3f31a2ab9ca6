/* Moves between a vector's components and a state's. With these, one operator source
 * serves vectors along the reduced axis and vectors across outputs. */
/* Needs: COLUMNS, IN_BYTES, NVIDIA, ON_CPU, ROWS, UNOPTIMISED, VALUE, VECTOR, WIDTH. */

#define ADD(a, b) ((a) + (b))
#define MULTIPLY(a, b) ((a) * (b))
#define EITHER(a, b) ((a) | (b))
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define SMALLER(a, b) ((a) < (b) ? (a) : (b))
#define IS_NAN(x) ((x) != (x)) /* never, for an integer */
#define IS_FINITE(x) (fabs(x) < INFINITY)

#define HALVE_1(type, op, x) return x;
#define HALVE_2(type, op, x) return op(x.lo, x.hi);
#define HALVE_4(type, op, x) const CAT(type, 2) x2 = op(x.lo, x.hi); HALVE_2(type, op, x2)
#define HALVE_8(type, op, x) const CAT(type, 4) x4 = op(x.lo, x.hi); HALVE_4(type, op, x4)
#if UNOPTIMISED /* Oclgrind takes .hi of 16 components for undefined */
#define HALVE_16(type, op, x)                                               \
    const union { CAT(type, 16) all; CAT(type, 8) part[2]; } halves = {x};  \
    const CAT(type, 8) x8 = op(halves.part[0], halves.part[1]); HALVE_8(type, op, x8)
#else
#define HALVE_16(type, op, x) const CAT(type, 8) x8 = op(x.lo, x.hi); HALVE_8(type, op, x8)
#endif

/* LLVM would push the taking apart of a vector back through all the arithmetic
 * that made it, down to loads of two elements. This keeps it whole. */
#if ON_CPU && VECTOR > 2
#define KEEP_WHOLE(type, x) volatile V(type) whole = x; x = whole;
#else
#define KEEP_WHOLE(type, x)
#endif

/* DEFINE_ACROSS(name, type, op) defines name(x), which combines the components
 * of each output. DEFINE_SPREAD(name, type) defines name(x), which gives every
 * component its output's value. */
#if ROWS == 1
#define DEFINE_ACROSS(name, type, op) INLINE W(type) name(V(type) x) { return x; }
#define DEFINE_SPREAD(name, type) INLINE V(type) name(W(type) x) { return x; }
#elif COLUMNS == 1
#define DEFINE_ACROSS(name, type, op) INLINE type name(V(type) x) { KEEP_WHOLE(type, x) CAT(HALVE_, VECTOR)(type, op, x) }
#define DEFINE_SPREAD(name, type) INLINE V(type) name(type x) { return (V(type))(x); }
#else
#define DEFINE_ACROSS(name, type, op)                                       \
    INLINE W(type) name(V(type) x)                                          \
    {                                                                       \
        KEEP_WHOLE(type, x)                                                 \
        const COMPONENTS_V(type) from = {x};                                     \
        W(type) total = 0;                                                  \
        UNROLLED for (int r = 0; r < ROWS; r++) {                           \
            COMPONENTS_W(type) row;                                              \
            UNROLLED for (int c = 0; c < WIDTH; c++)                        \
                row.at[c] = from.at[r * COLUMNS + c % COLUMNS];         \
            total = r == 0 ? row.all : op(total, row.all);                  \
        }                                                                   \
        return total;                                                       \
    }
#define DEFINE_SPREAD(name, type)                                           \
    INLINE V(type) name(W(type) x)                                          \
    {                                                                       \
        const COMPONENTS_W(type) from = {x};                                     \
        COMPONENTS_V(type) to;                                                   \
        UNROLLED for (int j = 0; j < VECTOR; j++)                           \
            to.at[j] = from.at[j % COLUMNS];                            \
        return to.all;                                                      \
    }
#endif

DEFINE_ACROSS(across_sum_int, int, ADD)
DEFINE_ACROSS(across_sum_ulong, ulong, ADD)
DEFINE_ACROSS(across_either, int, EITHER)
DEFINE_ACROSS(across_least, int, SMALLER)

/* A comparison's result as a mask of outputs, which can be combined with others. */
#define MASK(comparison) hidden_mask(CONVERT(W(int), comparison))
INLINE W(int) hidden_mask(W(int) mask)
{
    HIDE(W(int), mask)
    return mask;
}

/* Whether a mask is set for any output. */
INLINE int any_output(W(int) mask)
{
    HIDE(W(int), mask)
#if WIDTH >= 8 && defined(ANY_OF_8)
    const union { W(int) all; int8 part[WIDTH / 8]; } parts = {mask};
    return ANY_OF_8(parts.part[0] | parts.part[WIDTH / 8 - 1]);
#else
    CAT(HALVE_, WIDTH)(int, EITHER, mask)
#endif
}

/* 1 << j in component j. */
INLINE V(int) component_bits(void)
{
    COMPONENTS_V(int) bits;
    UNROLLED for (int j = 0; j < VECTOR; j++)
        bits.at[j] = 1 << j;
    return bits.all;
}

/* How far along the reduced axis each component lies. */
INLINE V(int) component_rows(void)
{
    COMPONENTS_V(int) rows;
    UNROLLED for (int j = 0; j < VECTOR; j++)
        rows.at[j] = j / COLUMNS;
    return rows.all;
}

/* The column that each component belongs to. */
INLINE V(int) column_numbers(void)
{
    COMPONENTS_V(int) numbers;
    UNROLLED for (int j = 0; j < VECTOR; j++)
        numbers.at[j] = j % COLUMNS;
    return numbers.all;
}

/* The larger or smaller of two reals in one instruction. If either is NaN,
 * the result is either. */
#if ON_CPU
#define REAL_MAX LARGER
#define REAL_MIN SMALLER
#else
#define REAL_MAX fmax
#define REAL_MIN fmin
#endif

/* Adding up magnitudes or squares finds NaN, in one instruction for each vector: the sum is NaN
 * only if an element is. A CPU's starts at 1, since denormal sums would be slow. */
#define EMPTY_PROBE ON_CPU
#define NAN_PROBE(probe, x) CAT(NAN_PROBE_, IS_REAL(VALUE))(probe, x)
#define NAN_PROBE_0(probe, x) (probe)
#if ON_CPU
#define NAN_PROBE_1(probe, x) ((x) * (x) + (probe))
#else
#define NAN_PROBE_1(probe, x) ((probe) + fabs(x))
#endif

/* REAL_MAX or REAL_MIN, but NaN if either is, where that too is one instruction. */
#define HAS_NAN_MAX (NVIDIA >= 8 && IN_IS_REAL && IN_BYTES <= 4)
#if NVIDIA >= 8
INLINE float nan_best(float a, float b, bool smallest)
{
    if (smallest)
        asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    else
        asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
}

/* Takes a vector into the best of each output, which the first vector starts. */
INLINE W(float) nan_best_of(W(float) best, V(float) x, bool first, bool smallest)
{
    const COMPONENTS_V(float) from = {x};
    COMPONENTS_W(float) to = {best};
    UNROLLED for (int j = 0; j < ROWS * COLUMNS; j++)
        to.at[j % COLUMNS] = first && j < COLUMNS ? from.at[j] : nan_best(to.at[j % COLUMNS], from.at[j], smallest);
    return to.all;
}
#endif
