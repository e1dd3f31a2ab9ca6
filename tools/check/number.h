/* Elements of any type as doubles, and seeded random numbers. Nothing here uses long double, which
 * is no wider than double on Apple Silicon or with MSVC. */
#ifndef CHECK_NUMBER_H
#define CHECK_NUMBER_H

#include <foldcl/foldcl.h>

#ifndef COUNT_OF
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#endif

/* Has the compiler check a function's format and arguments. */
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTS(at, first) __attribute__((format(gnu_printf, at, first)))
#elif defined(__GNUC__)
#define PRINTS(at, first) __attribute__((format(printf, at, first)))
#else
#define PRINTS(at, first)
#endif

bool is_real(foldcl_dtype dtype);
bool is_complex(foldcl_dtype dtype);
bool is_signed(foldcl_dtype dtype); /* of integers */

/* The type of a complex number's parts, which the functions below read and write as an array of
 * twice the length. Any other type is its own. */
foldcl_dtype part_of(foldcl_dtype dtype);
static inline int parts_of(foldcl_dtype dtype)
{
    return 1 + is_complex(dtype);
}

/* A real type's significant bits, and the exponents of its normal numbers. All are 0 for other
 * types. */
typedef struct {
    int precision, most_exponent, least_exponent;
    double saturates_at; /* a larger finite number becomes this; 0 if it becomes infinite */
} number_format_t;
number_format_t number_format(foldcl_dtype dtype);

/* Whether the functions below can read and write the type. */
bool number_knows(foldcl_dtype dtype);

/* The sum of two doubles, which holds any element exactly. `low` is 0 unless a 64-bit integer needs
 * it, for what `high` has rounded off. */
typedef struct {
    double high, low;
} number_t;

number_t number_of_bits(uint64_t bits, bool has_sign);
uint64_t number_bits(number_t whole); /* in two's complement */

/* False if either is NaN. */
static inline bool number_less(number_t a, number_t b)
{
    return a.high < b.high || (a.high == b.high && a.low < b.low);
}

/* Reads `count` elements, `stride` apart, from element `at`. */
void number_read(const void *data, foldcl_dtype dtype, int64_t at, int64_t stride, int count,
                 number_t *values);
number_t number_get_exactly(const void *data, foldcl_dtype dtype, int64_t at);
double number_get(const void *data, foldcl_dtype dtype, int64_t at);

/* Rounds to nearest into reals. Into integers it truncates and saturates, and
 * NaN becomes 0. */
void number_set(void *data, foldcl_dtype dtype, int64_t at, double value);

/* Wraps into an integer type; a bool becomes whether any bit is set. */
void number_set_bits(void *data, foldcl_dtype dtype, int64_t at, uint64_t bits);

/* What number_set and number_set_bits would store. */
number_t number_converted(foldcl_dtype dtype, number_t value);
number_t number_wrapped(foldcl_dtype dtype, uint64_t bits);
double number_round(foldcl_dtype dtype, double value);

/* SplitMix64. */
static inline uint64_t random_next(uint64_t *state)
{
    uint64_t z = *state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return z ^ z >> 31;
}

static inline int random_below(uint64_t *state, int bound)
{
    return (int)(random_next(state) % (uint64_t)bound);
}

#endif
