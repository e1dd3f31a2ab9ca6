/* The plain reference: one slice at a time, in logical order. Its sums are compensated, and those
 * of f64 are scaled into range, so its own error is a few roundings of a double. */
#ifndef CHECK_REFERENCE_H
#define CHECK_REFERENCE_H

#include "slice_walk.h"

typedef struct {
    number_t value;
    double tolerance; /* before rounding to the output's type */
    int exponent;     /* both of those count units of this power of two */
    double flushed;   /* a further tolerance, for a device with no denormals */
    uint64_t bits;    /* of an integer result, which wraps into its output */
    int64_t index;
    bool is_integer;
    bool may_flush; /* it comes of arithmetic, even if it has no tolerance */
    bool unknown;   /* the reference lacks the operator, and accepts no result */
} answer_t;

/* Whether the operator's results are elements of the slice, and so have indices. */
bool reference_selects(foldcl_op op);

/* Of the output it reads the operator, its options and the type of its values. Median and quantile
 * are in reference_quantile.h. */
answer_t reference_reduce(const slice_t *slice, const foldcl_output *output);

/* `answers` has room for 2k, and gets the best k first. Ranks that nothing fills have index -1. */
void reference_topk(const slice_t *slice, const foldcl_output *output, answer_t *answers);

/* Whether an element of the given type is an acceptable result. */
bool reference_accepts(const answer_t *answer, foldcl_dtype dtype, number_t got);

#endif
