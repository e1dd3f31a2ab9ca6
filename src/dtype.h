/* The table of element types. */
#ifndef FCL_DTYPE_H
#define FCL_DTYPE_H

#include "base.h"

/* Numbered as in cl/types.cl. */
typedef enum { KIND_BOOL, KIND_SIGNED, KIND_UNSIGNED, KIND_HALF, KIND_BFLOAT, KIND_FLOAT } fcl_kind;

typedef struct {
    const char *name;
    const char *storage; /* the OpenCL C type in memory */
    const char *value;   /* and after widening */
    int size;
    fcl_kind kind;
} fcl_dtype;

/* The type must be one that foldcl_dtype_name knows. */
const fcl_dtype *fcl_dtype_of(foldcl_dtype dtype);

static inline bool fcl_is_real(foldcl_dtype dtype)
{
    return fcl_dtype_of(dtype)->kind >= KIND_HALF;
}

#endif
