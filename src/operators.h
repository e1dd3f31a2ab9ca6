/* The table of operators, and of the files in cl/ops that implement them. */
#ifndef FCL_OPERATORS_H
#define FCL_OPERATORS_H

#include "dtype.h"

/* A file of cl/ops, and the fields in one lane of its state. */
typedef struct {
    const char *file;
    const char *helper; /* a file that comes first, or NULL */
    int reals, values, indices, longs, ints;
} fcl_body;

/* When an operator's second body is used. */
typedef enum {
    WHEN_NEVER,
    WHEN_INTEGER,        /* the input is */
    WHEN_BOTH_INTEGER,   /* the input and the output are */
    WHEN_NARROW_INTEGER, /* the input's squares add up exactly in 64 bits */
    WHEN_NOT_WIDE_REAL,  /* no square can leave the range of f32 */
    WHEN_INDICES
} fcl_when;

/* NumPy's result type. */
typedef enum { GIVES_INPUT, GIVES_WIDE, GIVES_REAL, GIVES_BOOL, GIVES_COUNT } fcl_gives;

typedef struct {
    const char *name;
    const char *defines; /* NAME=VALUE, separated by spaces */
    const fcl_body *body, *second_body;
    fcl_when when;
    fcl_gives gives;
    bool selects;       /* its values are elements: it has indices, and no identity */
    bool needs_indices; /* they are its main result */
    bool takes_correction;
} fcl_operator;

/* The operator must be one that foldcl_op_name knows. */
const fcl_operator *fcl_operator_of(foldcl_op op);

/* `values` is FOLDCL_DTYPE_NONE if there are none. Not for top-k. */
const fcl_body *fcl_body_for(foldcl_op op, foldcl_dtype input, foldcl_dtype values, bool indices,
                             int index_bits);

/* The body of an exact sum or mean of reals. */
const fcl_body *fcl_exact_body(foldcl_dtype input);

#endif
