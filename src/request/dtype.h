/* The table of element types. */
#ifndef FCL_DTYPE_H
#define FCL_DTYPE_H

#include "base/base.h"

/* Numbered as in cl/core/types.cl. */
typedef enum { KIND_BOOL, KIND_SIGNED, KIND_UNSIGNED, KIND_REAL, KIND_COMPLEX } fcl_kind;

typedef struct {
    const char *name;
    const char *storage; /* the OpenCL C type in memory */
    const char *value;   /* and after widening */
    int size;
    fcl_kind kind;
    const char *format; /* the file of cl/ that converts it */
    /* Of a real: its significant bits, and the exponents of its normal numbers. */
    int precision, least_exponent, most_exponent;
} fcl_dtype;

/* The type must be one that foldcl_dtype_name knows. */
const fcl_dtype *fcl_dtype_of(foldcl_dtype dtype);

static inline bool fcl_is_real(foldcl_dtype dtype)
{
    return fcl_dtype_of(dtype)->kind == KIND_REAL;
}

static inline bool fcl_is_complex(foldcl_dtype dtype)
{
    return fcl_dtype_of(dtype)->kind == KIND_COMPLEX;
}

/* The type of a complex number's parts. Any other type is its own. */
static inline foldcl_dtype fcl_part_of(foldcl_dtype dtype)
{
    return dtype == FOLDCL_C64 ? FOLDCL_F32 : dtype == FOLDCL_C128 ? FOLDCL_F64 : dtype;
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
