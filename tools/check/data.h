/* Seeded input data. */
#ifndef CHECK_DATA_H
#define CHECK_DATA_H

#include "number.h"

typedef enum {
    DATA_RANDOM,  /* reals roughly normal; integers over their whole range */
    DATA_UNIFORM, /* reals from 0 to 1 */
    DATA_TIES,    /* a handful of values, both zeros among them */
    DATA_SPECIAL, /* random, with about one NaN, infinity or extreme per slice */
    DATA_GAPS,    /* mostly NaN */
    DATA_FACTORS, /* with products that neither vanish nor overflow */
    DATA_SPARSE,  /* about one non-zero per slice */
    DATA_DENSE,   /* about one zero per slice */
    DATA_ASCENDING,
    DATA_DESCENDING,
    DATA_CONSTANT,     /* 0.1, or 1 */
    DATA_OFFSET,       /* mean 10,000 and spread 1 */
    DATA_CANCELLING,   /* large values of both signs among small ones */
    DATA_TWO_VALUED,   /* about half of each */
    DATA_HEAVY_TAILED, /* the chance of exceeding a size falls as its inverse */
    DATA_SMOOTH,       /* slow waves with a little noise, as in a photograph */
    /* The rest reach the ends of a real type's range, where a plain sum may overflow. */
    DATA_WIDE,   /* reals of every finite exponent, denormals too */
    DATA_SCALED, /* random or offset, times a power of two that the seed picks */
    DATA_BANDS,  /* the same, with another power for each stretch of the data */
    DATA_HUGE,   /* near the largest number, or that itself */
    DATA_SWINGS, /* 1 or -1, but for a few factors in each slice of any size, or 0 */
    DATA_FAINT,  /* about one element per slice is near 0, and the rest far below */
    DATA_KINDS
} data_kind;

const char *data_kind_name(data_kind kind);

/* `slice` is the length of the slices that will be reduced. Sorted kinds repeat
 * with that period. */
void data_fill(void *data, foldcl_dtype dtype, int64_t count, data_kind kind, int64_t slice,
               uint64_t seed);

#endif
