/* The reference for median and quantile. */
#ifndef CHECK_REFERENCE_QUANTILE_H
#define CHECK_REFERENCE_QUANTILE_H

#include "reference.h"

static inline bool is_quantile(foldcl_op op)
{
    return op == FOLDCL_MEDIAN || op == FOLDCL_QUANTILE;
}

/* The other methods give an element of the slice. */
static inline bool method_interpolates(foldcl_method method)
{
    return method == FOLDCL_METHOD_LINEAR || method == FOLDCL_METHOD_MIDPOINT;
}

/* Gives an answer for each q, or one for a median. They have no tolerance, unless the device lacks
 * `fp64` and so interpolates in f32. False if memory ran out. */
bool reference_quantiles(const slice_t *slice, const foldcl_output *output, bool fp64,
                         answer_t *answers);

#endif
