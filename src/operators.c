#include "operators.h"

static const fcl_body sum = {"ops/sum.cl", .reals = 2};
static const fcl_body int_sum = {"ops/int_sum.cl", .longs = 1};
static const fcl_body int_mean = {"ops/int_mean.cl", .longs = 2};
static const fcl_body prod = {"ops/prod.cl", .values = 1};
static const fcl_body int_prod = {"ops/prod.cl", .longs = 1};
static const fcl_body extreme = {"ops/extreme.cl", "ops/peak.cl", .values = 1};
static const fcl_body arg = {"ops/arg.cl", "ops/peak.cl", .values = 1, .indices = 1};
static const fcl_body count = {"ops/count.cl", .indices = 1};
static const fcl_body variance = {"ops/variance.cl", .reals = 3, .values = 1, .indices = 1};
static const fcl_body int_variance = {"ops/int_variance.cl", .longs = 2};
static const fcl_body norm2 = {"ops/norm2.cl", .reals = 3};
static const fcl_body logsumexp = {"ops/logsumexp.cl", .reals = 3};

/* An option that a row does not define is 0. */
static const fcl_operator operators[] = {
    [FOLDCL_SUM] = {"sum", "", &sum, &int_sum, WHEN_INTEGER, GIVES_WIDE},
    [FOLDCL_PROD] = {"prod", "", &prod, &int_prod, WHEN_INTEGER, GIVES_WIDE},
    [FOLDCL_MEAN] = {"mean", "MEAN=1", &sum, &int_mean, WHEN_INTEGER, GIVES_REAL},
    [FOLDCL_MIN] = {"min", "SMALLEST=1", &extreme, &arg, WHEN_INDICES, .selects = true},
    [FOLDCL_MAX] = {"max", "", &extreme, &arg, WHEN_INDICES, .selects = true},
    [FOLDCL_MAXABS] = {"maxabs", "MAGNITUDE=1", &extreme, &arg, WHEN_INDICES, .selects = true},
    [FOLDCL_ARGMIN] = {"argmin", "SMALLEST=1", &arg, .selects = true, .needs_indices = true},
    [FOLDCL_ARGMAX] = {"argmax", "", &arg, .selects = true, .needs_indices = true},
    [FOLDCL_TOPK] = {"topk", "", .selects = true},
    [FOLDCL_ANY] = {"any", "ANY=1", &count, .gives = GIVES_BOOL},
    [FOLDCL_ALL] = {"all", "ALL=1", &count, .gives = GIVES_BOOL},
    [FOLDCL_COUNT] = {"count", "", &count, .gives = GIVES_COUNT},
    [FOLDCL_VAR] = {"var", "", &variance, &int_variance, WHEN_NARROW_INTEGER, GIVES_REAL,
                    .takes_correction = true},
    [FOLDCL_STD] = {"std", "ROOT=1", &variance, &int_variance, WHEN_NARROW_INTEGER, GIVES_REAL,
                    .takes_correction = true},
    [FOLDCL_SUMSQ] = {"sumsq", "TERM=TERM_SQUARE", &sum, &int_sum, WHEN_BOTH_INTEGER, GIVES_WIDE},
    [FOLDCL_NORM1] = {"norm1", "TERM=TERM_MAGNITUDE", &sum, &int_sum, WHEN_BOTH_INTEGER,
                      GIVES_REAL},
    [FOLDCL_NORM2] = {"norm2", "TERM=TERM_SQUARE ROOT=1", &norm2, &sum, WHEN_NOT_WIDE_REAL,
                      GIVES_REAL},
    [FOLDCL_LOGSUMEXP] = {"logsumexp", "", &logsumexp, .gives = GIVES_REAL},
};

const fcl_operator *fcl_operator_of(foldcl_op op)
{
    return &operators[op];
}

const char *foldcl_op_name(foldcl_op op)
{
    return (size_t)op < COUNT_OF(operators) ? operators[op].name : NULL;
}

foldcl_dtype foldcl_op_default_dtype(foldcl_op op, foldcl_dtype input)
{
    if (!foldcl_op_name(op) || !foldcl_dtype_name(input))
        return FOLDCL_DTYPE_NONE;
    const fcl_gives gives = operators[op].gives;
    if (gives == GIVES_BOOL)
        return FOLDCL_BOOL;
    if (gives == GIVES_COUNT)
        return FOLDCL_I64;
    if (gives == GIVES_INPUT || fcl_is_real(input))
        return input == FOLDCL_BF16 ? FOLDCL_F32 : input;
    if (gives == GIVES_REAL)
        return FOLDCL_F64;
    return fcl_dtype_of(input)->kind == KIND_UNSIGNED ? FOLDCL_U64 : FOLDCL_I64;
}

const fcl_body *fcl_body_for(foldcl_op op, foldcl_dtype input, foldcl_dtype values, bool indices,
                             int index_bits)
{
    const bool integer = !fcl_is_real(input);
    const int size = fcl_dtype_of(input)->size;
    const bool holds[] = {
        [WHEN_NEVER] = false,
        [WHEN_INTEGER] = integer,
        [WHEN_BOTH_INTEGER] = integer && !fcl_is_real(values),
        [WHEN_NARROW_INTEGER] = integer && size <= 2 && index_bits == 32,
        [WHEN_NOT_WIDE_REAL] = input == FOLDCL_F16 || (integer && size <= 4),
        [WHEN_INDICES] = indices,
    };
    return holds[operators[op].when] ? operators[op].second_body : operators[op].body;
}

const fcl_body *fcl_exact_body(foldcl_dtype input)
{
    /* The limbs of cl/ops/wide.cl, and its marks. */
    static const fcl_body narrow = {"ops/exact.cl", "ops/wide.cl", .longs = 10 + 1};
    static const fcl_body wide = {"ops/exact.cl", "ops/wide.cl", .longs = 67 + 1};
    return input == FOLDCL_F64 ? &wide : &narrow;
}
