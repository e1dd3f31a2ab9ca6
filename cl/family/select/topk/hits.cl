/* Hits are the elements of a block that may be among the best. One of the files compare_*.cl follows,
 * and defines:
 *   best_vector()   the best of a block's vectors in each component, or where one is NaN any of them
 *   peak_of()       the key of the best element
 *   find_misses()   the elements that are left out, or whose keys are below a floor. It misses no NaN.
 * A missing vector repeats the first, so all can be looked at. */
/* Needs: ON_CPU, SMALLEST, UNROLL, VALUE, VECTOR. */

/* A bit for each element of a block. */
#if UNROLL * VECTOR <= 32
typedef uint hits_t;
#else
typedef ulong hits_t;
#endif

INLINE hits_t lowest_bits(int count)
{
    return count ? ~(hits_t)0 >> (8 * (int)sizeof(hits_t) - count) : 0;
}

INLINE uint lowest_bit(hits_t hits) { return popcount(~hits & (hits - 1)); }
INLINE uint highest_bit(hits_t hits) { return 8 * sizeof hits - 1 - clz(hits); }

/* Values are compared as they are: only peaks need keys. */
#if SMALLEST && IN_IS_REAL && ON_CPU
#define BETTER(a, b) ((((a) < (b)) | IS_NAN(b)) ? (a) : (b))
#elif SMALLEST && IN_IS_REAL
#define BETTER fmin
#elif SMALLEST
#define BETTER SMALLER
#elif IN_IS_REAL
#define BETTER REAL_MAX
#else
#define BETTER LARGER
#endif
DEFINE_ACROSS(across_best, VALUE, BETTER)
