/* The table of element types. */
#ifndef FCL_DTYPE_H
#define FCL_DTYPE_H

#include "base/base.h"

/* Numbered as in cl/core/types.cl. */
typedef enum { KIND_BOOL, KIND_SIGNED, KIND_UNSIGNED, KIND_REAL } fcl_kind;

typedef struct {
    const char *name;
    const char *storage; /* the OpenCL C type in memory */
    const char *value;   /* and after widening */
    int size;
    fcl_kind kind;
    const char *format; /* the file of cl/ that converts it */
    int precision,
        most_exponent; /* of a real: its significant bits, and its largest power of two */
} fcl_dtype;

/* The type must be one that foldcl_dtype_name knows. */
const fcl_dtype *fcl_dtype_of(foldcl_dtype dtype);

static inline bool fcl_is_real(foldcl_dtype dtype)
{
    return fcl_dtype_of(dtype)->kind == KIND_REAL;
}

/* Whether the square of any element, and a sum of those, is far inside the range of f32. */
static inline bool fcl_squares_fit(foldcl_dtype dtype)
{
    return fcl_is_real(dtype) ? fcl_dtype_of(dtype)->most_exponent < 32
                              : fcl_dtype_of(dtype)->size <= 4;
}

static inline bool fcl_is_wide_real(foldcl_dtype dtype)
{
    return fcl_is_real(dtype) && !fcl_squares_fit(dtype);
}

#endif
