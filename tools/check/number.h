/* Elements of any type as long double, and seeded random numbers. */
#ifndef CHECK_NUMBER_H
#define CHECK_NUMBER_H

#include <foldcl/foldcl.h>

#ifndef COUNT_OF
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#endif

bool is_real(foldcl_dtype dtype);
bool is_signed(foldcl_dtype dtype); /* of integers */

/* A real type's significant bits, and its largest power of two. Both are 0 for other types. */
typedef struct {
    int precision, most_exponent;
} number_format_t;
number_format_t number_format(foldcl_dtype dtype);

/* Whether the functions below can read and write the type. */
bool number_knows(foldcl_dtype dtype);

/* Reads `count` elements, `stride` apart, from element `at`. */
void number_read(const void *data, foldcl_dtype dtype, int64_t at, int64_t stride, int count,
                 long double *values);
long double number_get(const void *data, foldcl_dtype dtype, int64_t at);

/* Rounds to nearest into reals. Into integers it truncates and saturates, and
 * NaN becomes 0. */
void number_set(void *data, foldcl_dtype dtype, int64_t at, long double value);

/* Wraps into an integer type; a bool becomes whether any bit is set. */
void number_set_bits(void *data, foldcl_dtype dtype, int64_t at, uint64_t bits);

/* What number_set would store. */
long double number_round(foldcl_dtype dtype, long double value);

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
