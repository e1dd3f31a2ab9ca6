#include "request/operators.h"

#include "core/arguments.h"
#include "state_layouts.h"

/* state_layouts.h has a copy of each file's STATE. */
#define FIELD(kind, name) {FIELD_##kind},
#define FIELD_IF(condition, kind, name) {FIELD_##kind, HOST_##condition},
#define HOST_COUNTS IF_COUNTS
#define HOST_SCALES IF_SCALES
#define HOST_NEEDS_128_BITS ALWAYS /* room is always left for it */
#define BODY(name, ...)                                                                            \
    {                                                                                              \
        "ops/" #name ".cl", {STATE_##name}, __VA_ARGS__                                            \
    }

static const fcl_body sum = BODY(sum, "TERM MEAN ROOT");
static const fcl_body scaled_sum = BODY(scaled_sum, "MEAN");
static const fcl_body int_sum = BODY(int_sum, "TERM", "ops/narrow_sum.cl");
static const fcl_body int_mean = BODY(int_mean, "", "ops/narrow_sum.cl");
static const fcl_body prod = BODY(prod, "", "ops/powers.cl");
static const fcl_body int_prod = BODY(int_prod, "");
static const fcl_body extreme = BODY(extreme, "SMALLEST MAGNITUDE", "ops/peak.cl");
static const fcl_body arg = BODY(arg, "SMALLEST MAGNITUDE", "ops/peak.cl");
static const fcl_body count = BODY(count, "ANY ALL");
static const fcl_body size = BODY(size, "");
static const fcl_body variance = BODY(variance, "ROOT", "ops/powers.cl");
static const fcl_body int_variance = BODY(int_variance, "ROOT", "ops/narrow_sum.cl");
static const fcl_body norm2 = BODY(norm2, "ROOT");
static const fcl_body logsumexp = BODY(logsumexp, "", "ops/exponential.cl");
const fcl_body fcl_exact_body = BODY(exact, "MEAN", "ops/wide.cl");
const fcl_body fcl_complex_prod_body = BODY(complex_prod, "", "ops/powers.cl");
const fcl_body fcl_own_body = {"ops/own.cl", .options = ""};
/* The select family has no files here. Each record of top-k is a value's bits and an index. */
static const fcl_body stateless = {NULL};
static const fcl_body ranked = {NULL, {FIELD(ULONG, value) FIELD(LONG, index)}};

static const fcl_operator operators[] = {
    [FOLDCL_SUM] = {"sum",
                    "",
                    {{&int_sum, WHEN_INTEGER}, {&sum}},
                    GIVES_WIDE,
                    .takes_exact = true,
                    .on_complex = COMPLEX_PAIR},
    [FOLDCL_PROD] =
        {"prod", "", {{&int_prod, WHEN_INTEGER}, {&prod}}, GIVES_WIDE, .on_complex = COMPLEX_WHOLE},
    [FOLDCL_MEAN] = {"mean",
                     "MEAN=1",
                     {{&int_mean, WHEN_INTEGER}, {&scaled_sum, WHEN_WIDE_REAL}, {&sum}},
                     GIVES_REAL,
                     REPEATS_CANCEL,
                     .averages = true,
                     .takes_exact = true,
                     .on_complex = COMPLEX_PAIR},
    [FOLDCL_MIN] = {"min",
                    "SMALLEST=1",
                    {{&arg, WHEN_INDICES}, {&extreme}},
                    GIVES_INPUT,
                    REPEATS_NEVER_COUNT,
                    .selects = true},
    [FOLDCL_MAX] = {"max",
                    "",
                    {{&arg, WHEN_INDICES}, {&extreme}},
                    GIVES_INPUT,
                    REPEATS_NEVER_COUNT,
                    .selects = true},
    [FOLDCL_MAXABS] = {"maxabs",
                       "MAGNITUDE=1",
                       {{&arg, WHEN_INDICES}, {&extreme}},
                       GIVES_INPUT,
                       REPEATS_NEVER_COUNT,
                       .selects = true,
                       .on_complex = COMPLEX_MAGNITUDE},
    [FOLDCL_ARGMIN] = {"argmin",
                       "SMALLEST=1",
                       {{&arg}},
                       GIVES_INPUT,
                       REPEATS_NEVER_COUNT,
                       .selects = true,
                       .needs_indices = true},
    [FOLDCL_ARGMAX] = {"argmax",
                       "",
                       {{&arg}},
                       GIVES_INPUT,
                       REPEATS_NEVER_COUNT,
                       .selects = true,
                       .needs_indices = true},
    [FOLDCL_TOPK] = {"topk", "", {{&ranked}}, .selects = true, .takes_k = true},
    [FOLDCL_ANY] = {"any",
                    "ANY=1",
                    {{&count}},
                    GIVES_BOOL,
                    REPEATS_NEVER_COUNT,
                    .on_complex = COMPLEX_NONZERO},
    [FOLDCL_ALL] = {"all",
                    "ALL=1",
                    {{&count}},
                    GIVES_BOOL,
                    REPEATS_NEVER_COUNT,
                    .on_complex = COMPLEX_NONZERO},
    [FOLDCL_COUNT] = {"count", "", {{&count}}, GIVES_COUNT, .on_complex = COMPLEX_NONZERO},
    [FOLDCL_VAR] = {"var",
                    "",
                    {{&int_variance, WHEN_NARROW_INTEGER}, {&variance}},
                    GIVES_REAL,
                    REPEATS_CANCEL,
                    .takes_correction = true,
                    .on_complex = COMPLEX_SUM},
    [FOLDCL_STD] = {"std",
                    "ROOT=1",
                    {{&int_variance, WHEN_NARROW_INTEGER}, {&variance}},
                    GIVES_REAL,
                    REPEATS_CANCEL,
                    .takes_correction = true,
                    .on_complex = COMPLEX_ROOT},
    [FOLDCL_SUMSQ] = {"sumsq",
                      "TERM=TERM_SQUARE",
                      {{&int_sum, WHEN_BOTH_INTEGER}, {&norm2, WHEN_WIDE_REAL}, {&sum}},
                      GIVES_WIDE,
                      .on_complex = COMPLEX_SUM},
    [FOLDCL_NORM1] = {"norm1",
                      "TERM=TERM_MAGNITUDE",
                      {{&int_sum, WHEN_BOTH_INTEGER}, {&scaled_sum, WHEN_WIDE_REAL}, {&sum}},
                      GIVES_REAL,
                      .on_complex = COMPLEX_MAGNITUDE},
    [FOLDCL_NORM2] = {"norm2",
                      "TERM=TERM_SQUARE ROOT=1",
                      {{&sum, WHEN_SQUARES_FIT}, {&norm2}},
                      GIVES_REAL,
                      .on_complex = COMPLEX_ROOT},
    [FOLDCL_LOGSUMEXP] = {"logsumexp", "", {{&logsumexp}}, GIVES_REAL},
    [FOLDCL_SIZE] = {"size", "", {{&size}}, GIVES_COUNT, .on_complex = COMPLEX_NONZERO},
    [FOLDCL_MEDIAN] = {"median", "", {{&stateless}}, GIVES_REAL, .takes_method = true},
    [FOLDCL_QUANTILE] =
        {"quantile", "", {{&stateless}}, GIVES_REAL, .takes_method = true, .takes_q = true},
};

const fcl_operator *fcl_operator_of(foldcl_op op)
{
    return &operators[op];
}

const char *foldcl_op_name(foldcl_op op)
{
    return (size_t)op < COUNT_OF(operators) ? operators[op].name : NULL;
}

/* NumPy has no other real that is narrower than f32. */
static bool is_foreign_real(foldcl_dtype dtype)
{
    return fcl_is_real(dtype) && foldcl_dtype_size(dtype) < 4 && dtype != FOLDCL_F16;
}

foldcl_dtype foldcl_op_default_dtype(foldcl_op op, foldcl_dtype input)
{
    if (!foldcl_op_name(op) || !foldcl_dtype_name(input))
        return FOLDCL_DTYPE_NONE;
    const fcl_gives gives = operators[op].gives;
    const fcl_on_complex on_complex = operators[op].on_complex;
    if (fcl_is_complex(input) && on_complex == COMPLEX_REFUSED)
        return FOLDCL_DTYPE_NONE;
    if (gives == GIVES_BOOL)
        return FOLDCL_BOOL;
    if (gives == GIVES_COUNT)
        return FOLDCL_I64;
    if (fcl_is_complex(input))
        return on_complex == COMPLEX_PAIR || on_complex == COMPLEX_WHOLE ? input
                                                                         : fcl_part_of(input);
    if (gives == GIVES_INPUT || fcl_is_real(input))
        return is_foreign_real(input) ? FOLDCL_F32 : input;
    if (gives == GIVES_REAL)
        return FOLDCL_F64;
    return fcl_dtype_of(input)->kind == KIND_UNSIGNED ? FOLDCL_U64 : FOLDCL_I64;
}

const fcl_body *fcl_body_for(foldcl_op op, foldcl_dtype input, foldcl_dtype values, bool indices,
                             int index_bits)
{
    const bool integer = !fcl_is_real(input);
    const int bytes = fcl_dtype_of(input)->size;
    const bool holds[] = {
        [OTHERWISE] = true,
        [WHEN_INTEGER] = integer,
        [WHEN_BOTH_INTEGER] = integer && !fcl_is_real(values),
        [WHEN_NARROW_INTEGER] = integer && bytes <= 2 && index_bits == 32,
        [WHEN_SQUARES_FIT] = fcl_squares_fit(input),
        [WHEN_WIDE_REAL] = fcl_is_wide_real(input),
        [WHEN_INDICES] = indices,
    };
    const fcl_case *c = operators[op].cases;
    while (!holds[c->when])
        c++;
    return c->body;
}

fcl_fields fcl_count_fields(const fcl_body *body, foldcl_dtype input, bool counts)
{
    const bool holds[] = {
        [ALWAYS] = true, [IF_COUNTS] = counts, [IF_SCALES] = fcl_is_wide_real(input)};
    fcl_fields fields = {0};
    for (const fcl_field *f = body->state; f < body->state + COUNT_OF(body->state); f++) {
        switch (holds[f->condition] ? f->kind : FIELD_NONE) {
        case FIELD_NONE:
            break;
        case FIELD_REAL:
        case FIELD_EXPONENT:
            fields.reals++;
            break;
        case FIELD_TOTAL:
            fields.reals += 2;
            break;
        case FIELD_VALUE:
        case FIELD_SCORE:
            fields.values++;
            break;
        case FIELD_SCALE:
        case FIELD_APART:
            fields.reals++;
            fields.guard = f->kind;
            break;
        case FIELD_POWER:
            fields.longs++;
            fields.guard = f->kind;
            break;
        case FIELD_INDEX:
            fields.indices++;
            break;
        case FIELD_LONG:
        case FIELD_ULONG:
        case FIELD_SINGLE_LONG:
            fields.longs++;
            break;
        case FIELD_WIDE: /* its limbs, and its marks */
            fields.longs += WIDE_LIMBS(foldcl_dtype_size(input)) + 1;
            break;
        }
    }
    return fields;
}
