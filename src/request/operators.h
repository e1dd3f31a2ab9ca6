/* The table of operators, and of the files in cl/ops that implement them. */
#ifndef FCL_OPERATORS_H
#define FCL_OPERATORS_H

#include "request/dtype.h"

/* The kinds of field in an operator's state, as in cl/ops/slot/interface.cl. */
typedef enum {
    FIELD_NONE,
    FIELD_REAL,
    FIELD_TOTAL,
    FIELD_EXPONENT,
    FIELD_VALUE,
    FIELD_SCORE,
    FIELD_INDEX,
    FIELD_LONG,
    FIELD_ULONG,
    FIELD_SCALE,
    FIELD_POWER,
    FIELD_APART,
    FIELD_WIDE,
    FIELD_SINGLE_LONG
} fcl_field_kind;

typedef struct {
    fcl_field_kind kind;
    enum { ALWAYS, IF_COUNTS, IF_SCALES } condition;
} fcl_field;

/* A file of cl/ops. */
typedef struct {
    const char *file;
    fcl_field state[8];
    const char *options; /* the defines that it takes from an operator, separated by spaces */
    const char *helper;  /* a file that comes first, or NULL */
} fcl_body;

/* How many fields of each width a state has for one output. */
typedef struct {
    int reals, values, indices, longs, ints;
    fcl_field_kind guard; /* the one among them that only keeps the result in range, if any */
} fcl_fields;

/* When one of an operator's bodies is used. */
typedef enum {
    OTHERWISE,
    WHEN_INTEGER,        /* the input is */
    WHEN_BOTH_INTEGER,   /* the input and the output are */
    WHEN_NARROW_INTEGER, /* the input's squares add up exactly in 64 bits */
    WHEN_SQUARES_FIT,    /* no square can leave the range of f32 */
    WHEN_WIDE_REAL,      /* the input is a real whose squares can */
    WHEN_INDICES
} fcl_when;

typedef struct {
    const fcl_body *body;
    fcl_when when;
} fcl_case;

/* NumPy's result type. */
typedef enum { GIVES_INPUT, GIVES_WIDE, GIVES_REAL, GIVES_BOOL, GIVES_COUNT } fcl_gives;

/* What it does to a result if every element comes n times. */
typedef enum {
    REPEATS_COUNT,
    REPEATS_CANCEL,     /* nothing, but its state weighs more */
    REPEATS_NEVER_COUNT /* nothing, even to its state */
} fcl_repeats;

/* How it takes complex elements. Those before COMPLEX_PAIR need one state, and the rest one for
 * each part. cl/ops/slot/interface.cl has the same numbers. */
typedef enum {
    COMPLEX_REFUSED,
    COMPLEX_WHOLE,     /* its file for them sees both parts */
    COMPLEX_MAGNITUDE, /* as their magnitudes */
    COMPLEX_NONZERO,   /* as reals that are 0 only if both parts are */
    COMPLEX_PAIR,      /* the parts' results make a complex one, */
    COMPLEX_SUM,       /* or are added, */
    COMPLEX_ROOT       /* or their squares are, under a root */
} fcl_on_complex;

typedef struct {
    const char *name;
    const char *defines; /* NAME=VALUE, separated by spaces; other options are 0 */
    fcl_case cases[3];   /* the first that holds is used */
    fcl_gives gives;
    fcl_repeats repeats;
    fcl_on_complex on_complex;
    bool selects;       /* its values are elements: it has indices, and no identity */
    bool needs_indices; /* they are its main result */
    bool averages;      /* it divides by a count, which it must keep if elements are left out */
    bool takes_correction, takes_exact, takes_k, takes_method, takes_q;
} fcl_operator;

/* The operator must be one that foldcl_op_name knows. */
const fcl_operator *fcl_operator_of(foldcl_op op);

/* Whether it needs its slice's elements in order, and so cannot be folded. */
static inline bool fcl_orders(foldcl_op op)
{
    return fcl_operator_of(op)->takes_k || fcl_operator_of(op)->takes_method;
}

/* `values` is FOLDCL_DTYPE_NONE if there are none. */
const fcl_body *fcl_body_for(foldcl_op op, foldcl_dtype input, foldcl_dtype values, bool indices,
                             int index_bits);

/* The bodies of an exact sum or mean of reals, of a complex product, and of the caller's own
 * operator. */
extern const fcl_body fcl_exact_body, fcl_complex_prod_body, fcl_own_body;

fcl_fields fcl_count_fields(const fcl_body *body, foldcl_dtype input, bool counts);

#endif
