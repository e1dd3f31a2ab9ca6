#include "reference.h"

#include "big_sum.h"

#include <math.h>
#include <stdlib.h>

#define CHUNK 256

/* Hands out a slice in chunks: for (start(&w, s); more(&w);) use w.x[0 .. w.count). */
typedef struct {
    const slice_t *slice;
    int64_t first; /* the logical index of x[0] */
    int count;
    long double x[CHUNK];
} walk_t;

static void start(walk_t *w, const slice_t *slice)
{
    w->slice = slice;
    w->first = w->count = 0;
}

static bool more(walk_t *w)
{
    const slice_t *s = w->slice;
    w->first += w->count;
    if (w->first >= s->length)
        return false;
    const int last = s->rank - 1;
    int64_t at = s->offset, rest = w->first;
    for (int axis = last; rest && axis >= 0; rest /= s->shape[axis--])
        at += rest % s->shape[axis] * s->strides[axis];
    const int64_t left = s->shape[last] - (w->first ? w->first % s->shape[last] : 0);
    w->count = left < CHUNK ? (int)left : CHUNK;
    number_read(s->data, s->dtype, at, s->strides[last], w->count, w->x);
    return true;
}

/* x87 arithmetic on NaN is slow enough to matter, hence the early exits below. */
typedef struct {
    long double sum, size; /* of the terms, and of their magnitudes */
    int64_t count;
} total_t;

typedef enum { TERM_VALUE, TERM_SQUARE, TERM_MAGNITUDE, TERM_EXP } term_t;

static total_t add_up(const slice_t *slice, bool skip_nan, term_t term, long double centre)
{
    total_t total = {0};
    walk_t w;
    for (start(&w, slice); more(&w) && !isnan(total.sum);) {
        long double sum = 0, size = 0;
        for (int i = 0; i < w.count; i++) {
            if (skip_nan && isnan(w.x[i]))
                continue;
            const long double x = w.x[i] - centre;
            const long double y = term == TERM_SQUARE      ? x * x
                                  : term == TERM_MAGNITUDE ? fabsl(x)
                                  : term == TERM_EXP       ? exp((double)x)
                                                           : x;
            sum += y;
            size += fabsl(y);
            total.count++;
        }
        total.sum += sum;
        total.size += size;
    }
    return total;
}

static uint64_t bits_of(long double x)
{
    /* Through double where that is exact, since it is much faster. */
    if (fabsl(x) < 0x1p53L)
        return (uint64_t)(int64_t)(double)x;
    return x < 0 ? (uint64_t)(int64_t)x : (uint64_t)x;
}

static answer_t integer(uint64_t bits, bool has_sign)
{
    const long double value = has_sign ? (long double)(int64_t)bits : (long double)bits;
    return (answer_t){.value = value, .bits = bits, .is_integer = true};
}

static answer_t element(const slice_t *slice, long double x, int64_t index)
{
    const bool whole = !is_real(slice->dtype);
    return (answer_t){
        .value = x, .bits = whole ? bits_of(x) : 0, .index = index, .is_integer = whole};
}

static answer_t wrapping(const slice_t *slice, foldcl_op op)
{
    uint64_t total = op == FOLDCL_PROD;
    walk_t w;
    for (start(&w, slice); more(&w);) {
        for (int i = 0; i < w.count; i++) {
            const uint64_t x = bits_of(op == FOLDCL_NORM1 ? fabsl(w.x[i]) : w.x[i]);
            total = op == FOLDCL_PROD ? total * x : total + (op == FOLDCL_SUMSQ ? x * x : x);
        }
    }
    return integer(total, is_signed(slice->dtype) && op != FOLDCL_NORM1);
}

static answer_t product(const slice_t *slice, bool skip_nan, long double unit)
{
    long double total = 1, roundings = 0;
    int64_t exponent = 0;
    walk_t w;
    for (start(&w, slice); more(&w);) {
        for (int i = 0; i < w.count; i++) {
            int step = 0;
            total = frexpl(total * (skip_nan && isnan(w.x[i]) ? 1 : w.x[i]), &step);
            exponent += isfinite(total) ? step : 0;
            roundings += fabsl(w.x[i]) != 1;
        }
    }
    /* That far out, every output has 0 or an infinity. */
    total = ldexpl(total, exponent < -1100 ? -1100 : exponent > 1100 ? 1100 : (int)exponent);
    return (answer_t){total, 2 * roundings * unit * fabsl(total)};
}

static answer_t counting(const slice_t *slice, const foldcl_output *output)
{
    uint64_t zeros = 0, others = 0;
    walk_t w;
    for (start(&w, slice); more(&w);) {
        for (int i = 0; i < w.count; i++) {
            zeros += w.x[i] == 0;
            others += w.x[i] != 0 && !(output->skip_nan && isnan(w.x[i]));
        }
    }
    return integer(output->op == FOLDCL_COUNT ? others
                   : output->op == FOLDCL_ANY ? others > 0
                                              : zeros == 0,
                   true);
}

static answer_t extreme(const slice_t *slice, foldcl_op op, bool skip_nan)
{
    const bool smallest = op == FOLDCL_MIN || op == FOLDCL_ARGMIN;
    long double best = NAN;
    int64_t index = -1;
    walk_t w;
    for (start(&w, slice); more(&w);) {
        for (int i = 0; i < w.count; i++) {
            const long double x = op == FOLDCL_MAXABS ? fabsl(w.x[i]) : w.x[i];
            if (isnan(x) && !skip_nan)
                return element(slice, x, w.first + i);
            if (!isnan(x) && (index < 0 || (smallest ? x < best : x > best))) {
                best = x;
                index = w.first + i;
            }
        }
    }
    /* Only a segment of integers can be empty. */
    return element(slice, index < 0 && !is_real(slice->dtype) ? 0 : best, index);
}

static answer_t variance(const slice_t *slice, const foldcl_output *output, long double unit)
{
    const total_t values = add_up(slice, output->skip_nan, TERM_VALUE, 0);
    const long double n = (long double)values.count, divisor = n - output->correction;
    if (values.count == 0 || divisor <= 0 || !isfinite(values.sum))
        return (answer_t){NAN};
    /* The second sum takes out what rounding the mean left in. */
    const long double mean = values.sum / n;
    const long double excess = add_up(slice, output->skip_nan, TERM_VALUE, mean).sum;
    const long double squares = add_up(slice, output->skip_nan, TERM_SQUARE, mean).sum;
    long double value = fmaxl(squares - excess * excess / n, 0) / divisor;
    value = output->op == FOLDCL_STD ? sqrtl(value) : value;
    return (answer_t){value, 1024 * unit * value};
}

/* The sum of exp(x - top) over the other elements, or NaN unless they are all below -2. */
static long double faint_rest(const slice_t *slice, const answer_t *top)
{
    long double rest = 0;
    walk_t w;
    for (start(&w, slice); more(&w) && !isnan(rest);)
        for (int i = 0; i < w.count; i++)
            if (w.first + i != top->index && !isnan(w.x[i]))
                rest += w.x[i] < -2 ? expl(w.x[i] - top->value) : NAN;
    return rest;
}

static answer_t log_sum_exp(const slice_t *slice, bool skip_nan, long double unit)
{
    const answer_t top = extreme(slice, FOLDCL_MAX, skip_nan);
    if (top.index < 0 || !isfinite(top.value))
        return (answer_t){top.index < 0 ? -INFINITY : top.value};
    const long double rest = fabsl(top.value) < 0x1p-12L ? faint_rest(slice, &top) : NAN;
    const long double log =
        isnan(rest) ? logl(add_up(slice, skip_nan, TERM_EXP, top.value).sum) : log1pl(rest);
    const long double base = isnan(rest) ? 32
                             : rest > 0  ? fminl(32, rest * (32 + 2 * fabsl(logl(rest))))
                                         : 0;
    return (answer_t){top.value + log, unit * (base + 8 * log + 4 * fabsl(top.value))};
}

static answer_t exact(const slice_t *slice, const foldcl_output *output)
{
    big_sum sum = {{0}};
    double special = 0;
    int64_t count = 0;
    walk_t w;
    for (start(&w, slice); more(&w);) {
        for (int i = 0; i < w.count; i++) {
            const double x = (double)w.x[i];
            if (isfinite(x))
                big_add(&sum, x);
            else if (!isnan(x) || !output->skip_nan)
                special += x;
            count += !isnan(x);
        }
    }
    const int64_t divisor = output->op == FOLDCL_MEAN ? count : 1;
    return (answer_t){special != 0 ? special
                      : divisor    ? big_round(sum, divisor, output->values.dtype)
                                   : NAN};
}

bool reference_selects(foldcl_op op)
{
    return op == FOLDCL_MIN || op == FOLDCL_MAX || op == FOLDCL_MAXABS || op == FOLDCL_ARGMIN ||
           op == FOLDCL_ARGMAX || op == FOLDCL_TOPK;
}

answer_t reference_reduce(const slice_t *slice, const foldcl_output *output)
{
    const foldcl_op op = output->op;
    const bool whole = !is_real(slice->dtype), skip = output->skip_nan;
    const bool in_f64 = (whole ? output->values.dtype : slice->dtype) == FOLDCL_F64;
    const long double unit = in_f64 ? 0x1p-53L : 0x1p-24L;
    total_t t;
    if (output->exact && !whole)
        return exact(slice, output);
    switch (op) {
    case FOLDCL_PROD:
        return whole ? wrapping(slice, op) : product(slice, skip, unit);
    case FOLDCL_SUM:
    case FOLDCL_SUMSQ:
    case FOLDCL_NORM1:
        if (whole && (op == FOLDCL_SUM || !is_real(output->values.dtype)))
            return wrapping(slice, op);
        t = add_up(slice, skip,
                   op == FOLDCL_SUM     ? TERM_VALUE
                   : op == FOLDCL_SUMSQ ? TERM_SQUARE
                                        : TERM_MAGNITUDE,
                   0);
        return (answer_t){t.sum, 32 * unit * t.size};
    case FOLDCL_MEAN:
        t = add_up(slice, skip, TERM_VALUE, 0);
        return (answer_t){t.sum / (long double)t.count, 32 * unit * t.size / (long double)t.count};
    case FOLDCL_NORM2:
        t = add_up(slice, skip, TERM_SQUARE, 0);
        return (answer_t){sqrtl(t.sum), 32 * unit * sqrtl(t.sum)};
    case FOLDCL_ANY:
    case FOLDCL_ALL:
    case FOLDCL_COUNT:
        return counting(slice, output);
    case FOLDCL_VAR:
    case FOLDCL_STD:
        return variance(slice, output, unit);
    case FOLDCL_LOGSUMEXP:
        return log_sum_exp(slice, skip, unit);
    case FOLDCL_MIN:
    case FOLDCL_MAX:
    case FOLDCL_MAXABS:
    case FOLDCL_ARGMIN:
    case FOLDCL_ARGMAX:
        return extreme(slice, op, skip);
    default:
        return (answer_t){.unknown = true};
    }
}

/* NaN is the highest. */
static int compare_values(long double a, long double b)
{
    if (isnan(a) || isnan(b))
        return (isnan(a) != 0) - (isnan(b) != 0);
    return (a > b) - (a < b);
}

static int compare_ranks(const answer_t *a, const answer_t *b, int sign)
{
    const int order = sign * compare_values(a->value, b->value);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static int smallest_first(const void *a, const void *b)
{
    return compare_ranks(a, b, 1);
}

static int largest_first(const void *a, const void *b)
{
    return compare_ranks(a, b, -1);
}

void reference_topk(const slice_t *slice, const foldcl_output *output, answer_t *answers)
{
    int (*const order)(const void *, const void *) =
        output->smallest ? smallest_first : largest_first;
    const size_t k = (size_t)output->k;
    size_t held = 0;
    bool sorted = false;
    walk_t w;
    for (start(&w, slice); more(&w);) {
        for (int i = 0; i < w.count; i++) {
            const int above = sorted ? compare_values(w.x[i], answers[k - 1].value) : 0;
            if (sorted && (output->smallest ? above >= 0 : above <= 0))
                continue;
            answers[held++] = element(slice, w.x[i], w.first + i);
            if (held == 2 * k) {
                qsort(answers, held, sizeof *answers, order);
                held = k;
                sorted = true;
            }
        }
    }
    qsort(answers, held, sizeof *answers, order);
}

bool reference_accepts(const answer_t *answer, foldcl_dtype dtype, long double got)
{
    if (answer->unknown)
        return false;
    if (answer->is_integer && !is_real(dtype)) {
        union {
            uint16_t u16;
            uint32_t u32;
            uint64_t u64;
        } cell = {0};
        number_set_bits(&cell, dtype, 0, answer->bits);
        return got == number_get(&cell, dtype, 0);
    }
    const long double slack = isfinite(answer->value) ? answer->tolerance : 0;
    const long double low = number_round(dtype, answer->value - slack);
    if (dtype == FOLDCL_BOOL && fabsl(answer->value) <= slack && slack > 0)
        return true;
    return isnan(low) ? isnan(got)
                      : low <= got && got <= number_round(dtype, answer->value + slack);
}
