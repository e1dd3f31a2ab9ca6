#include "reference.h"

#include "big_sum.h"

#include <math.h>
#include <stdlib.h>

static number_t magnitude(number_t x)
{
    return (number_t){fabs(x.high), x.high < 0 ? -x.low : x.low};
}

typedef struct {
    double sum, error;
    double size; /* the sum of the terms' magnitudes */
    int64_t count;
} total_t;

static void add(total_t *total, double term)
{
    const double sum = total->sum + term, taken = sum - total->sum;
    total->error += (total->sum - (sum - taken)) + (term - taken);
    total->sum = sum;
    total->size += fabs(term);
    total->count++;
}

/* After an infinite term, the error is NaN. */
static total_t settled(total_t total)
{
    total.sum += isfinite(total.sum) ? total.error : 0;
    return total;
}

/* The exponent of the unit in which no sum or square of the slice leaves the range of a double. */
static int scale_of(const slice_t *slice)
{
    double largest = 0x1p-1022;
    if (slice->dtype != FOLDCL_F64)
        return 0;
    slice_walk w;
    for (walk_start(&w, slice); walk_more(&w);)
        for (int i = 0; i < w.count; i++)
            if (isfinite(w.x[i].high) && fabs(w.x[i].high) > largest)
                largest = fabs(w.x[i].high);
    return largest < 0x1p1022 ? ilogb(largest) : 1022;
}

typedef enum { TERM_VALUE, TERM_SQUARE, TERM_MAGNITUDE, TERM_EXP } term_t;

/* The terms are made from element / 2^scale - centre. */
static total_t add_up(const slice_t *slice, bool skip_nan, term_t term, int scale, number_t centre)
{
    const double factor = ldexp(1, -scale);
    total_t total = {0};
    slice_walk w;
    for (walk_start(&w, slice); walk_more(&w) && !isnan(total.sum);) {
        for (int i = 0; i < w.count; i++) {
            if (skip_nan && isnan(w.x[i].high))
                continue;
            const double x = (w.x[i].high * factor - centre.high) + w.x[i].low - centre.low;
            add(&total, term == TERM_SQUARE      ? x * x
                        : term == TERM_MAGNITUDE ? fabs(x)
                        : term == TERM_EXP       ? exp(x)
                                                 : x);
        }
    }
    return settled(total);
}

static answer_t integer(uint64_t bits, bool has_sign)
{
    return (answer_t){number_of_bits(bits, has_sign), .bits = bits, .is_integer = true};
}

static answer_t element(const slice_t *slice, number_t x, int64_t index)
{
    const bool whole = !is_real(slice->dtype);
    return (answer_t){x, .bits = whole ? number_bits(x) : 0, .index = index, .is_integer = whole};
}

static answer_t wrapping(const slice_t *slice, foldcl_op op)
{
    uint64_t total = op == FOLDCL_PROD;
    slice_walk w;
    for (walk_start(&w, slice); walk_more(&w);) {
        for (int i = 0; i < w.count; i++) {
            const uint64_t x = number_bits(op == FOLDCL_NORM1 ? magnitude(w.x[i]) : w.x[i]);
            total = op == FOLDCL_PROD ? total * x : total + (op == FOLDCL_SUMSQ ? x * x : x);
        }
    }
    return integer(total, is_signed(slice->dtype) && op != FOLDCL_NORM1);
}

static answer_t product(const slice_t *slice, bool skip_nan, double unit)
{
    double total = 1, error = 0, roundings = 0;
    int64_t exponent = 0;
    slice_walk w;
    for (walk_start(&w, slice); walk_more(&w);) {
        for (int i = 0; i < w.count; i++) {
            int own = 0, step = 0;
            const double x = frexp(skip_nan && isnan(w.x[i].high) ? 1 : w.x[i].high, &own);
            const double rounded = total * x, lost = fma(total, x, -rounded);
            total = frexp(rounded, &step);
            error = isfinite(total) ? ldexp(error * x + lost, -step) : 0;
            exponent += isfinite(total) ? own + step : 0;
            roundings += fabs(w.x[i].high) != 1;
        }
    }
    /* That far out, every output has 0 or an infinity. */
    exponent = exponent < -1100 ? -1100 : exponent > 1100 ? 1100 : exponent;
    return (answer_t){{total + error}, 2 * roundings * unit * fabs(total), (int)exponent};
}

/* sum, sumsq, norm1, mean and norm2. */
static answer_t summing(const slice_t *slice, const foldcl_output *output, double unit)
{
    const foldcl_op op = output->op;
    const term_t term = op == FOLDCL_SUMSQ || op == FOLDCL_NORM2 ? TERM_SQUARE
                        : op == FOLDCL_NORM1                     ? TERM_MAGNITUDE
                                                                 : TERM_VALUE;
    const int scale = scale_of(slice);
    const total_t t = add_up(slice, output->skip_nan, term, scale, (number_t){0});
    if (op == FOLDCL_NORM2)
        return (answer_t){{sqrt(t.sum)}, 32 * unit * sqrt(t.sum), scale};
    const double divisor = op == FOLDCL_MEAN ? (double)t.count : 1;
    return (answer_t){
        {t.sum / divisor}, 32 * unit * t.size / divisor, term == TERM_SQUARE ? 2 * scale : scale};
}

static answer_t counting(const slice_t *slice, const foldcl_output *output)
{
    uint64_t zeros = 0, others = 0;
    slice_walk w;
    for (walk_start(&w, slice); walk_more(&w);) {
        for (int i = 0; i < w.count; i++) {
            zeros += w.x[i].high == 0;
            others += w.x[i].high != 0 && !(output->skip_nan && isnan(w.x[i].high));
        }
    }
    return integer(output->op == FOLDCL_COUNT  ? others
                   : output->op == FOLDCL_ANY  ? others > 0
                   : output->op == FOLDCL_SIZE ? zeros + others
                                               : zeros == 0,
                   true);
}

static answer_t extreme(const slice_t *slice, foldcl_op op, bool skip_nan)
{
    const bool smallest = op == FOLDCL_MIN || op == FOLDCL_ARGMIN;
    number_t best = {NAN};
    int64_t index = -1;
    slice_walk w;
    for (walk_start(&w, slice); walk_more(&w);) {
        for (int i = 0; i < w.count; i++) {
            const number_t x = op == FOLDCL_MAXABS ? magnitude(w.x[i]) : w.x[i];
            if (isnan(x.high) && !skip_nan)
                return element(slice, x, w.first + i);
            if (!isnan(x.high) &&
                (index < 0 || (smallest ? number_less(x, best) : number_less(best, x)))) {
                best = x;
                index = w.first + i;
            }
        }
    }
    /* Integers have no NaN to stand for an empty slice. */
    return element(slice, index < 0 && !is_real(slice->dtype) ? (number_t){0} : best, index);
}

static answer_t variance(const slice_t *slice, const foldcl_output *output, double unit)
{
    const int scale = scale_of(slice);
    const total_t values = add_up(slice, output->skip_nan, TERM_VALUE, scale, (number_t){0});
    const double n = (double)values.count, divisor = n - output->correction;
    if (values.count == 0 || divisor <= 0 || !isfinite(values.sum))
        return (answer_t){{NAN}};
    /* The second sum finds what rounding the mean left out. */
    number_t mean = {values.sum / n};
    mean.low = add_up(slice, output->skip_nan, TERM_VALUE, scale, mean).sum / n;
    const double var = add_up(slice, output->skip_nan, TERM_SQUARE, scale, mean).sum / divisor;
    const double value = output->op == FOLDCL_STD ? sqrt(var) : var;
    return (answer_t){{value}, 1024 * unit * value, output->op == FOLDCL_STD ? scale : 2 * scale};
}

/* Faint terms may be denormal, so they are counted in units of this power of two. */
#define FAINT (-128)

/* The sum of exp(x - top) over the other elements, or NaN unless they are all below -2. */
static double faint_rest(const slice_t *slice, const answer_t *top)
{
    total_t rest = {0};
    slice_walk w;
    for (walk_start(&w, slice); walk_more(&w) && !isnan(rest.sum);) {
        for (int i = 0; i < w.count; i++) {
            const double x = w.x[i].high, root = ldexp(exp(x / 2), -FAINT / 2);
            if (w.first + i != top->index && !isnan(x))
                add(&rest, x < -2 ? root * root : NAN);
        }
    }
    return settled(rest).sum * exp(-top->value.high);
}

static answer_t log_sum_exp(const slice_t *slice, bool skip_nan, double unit)
{
    const answer_t top = extreme(slice, FOLDCL_MAX, skip_nan);
    const double peak = top.value.high;
    if (top.index < 0 || !isfinite(peak))
        return (answer_t){{top.index < 0 ? -INFINITY : peak}};
    const double rest = fabs(peak) < 0x1p-12 ? faint_rest(slice, &top) : NAN;
    if (isnan(rest)) {
        const double rise = log(add_up(slice, skip_nan, TERM_EXP, 0, top.value).sum);
        return (answer_t){{peak + rise}, unit * (32 + 8 * rise) + 4 * unit * fabs(peak)};
    }
    const double rise = rest < 1 ? rest : ldexp(log1p(ldexp(rest, FAINT)), -FAINT);
    const double depth = rest > 0 ? fabs(log(rest) + FAINT * log(2)) : 0;
    const double base = fmin(ldexp(32, -FAINT), rest * (32 + 2 * depth));
    const double scaled = ldexp(peak, -FAINT);
    return (answer_t){{scaled + rise}, unit * (base + 8 * rise + 4 * fabs(scaled)), FAINT};
}

static answer_t exact(const slice_t *slice, const foldcl_output *output)
{
    big_sum sum = {{0}};
    double special = 0;
    int64_t count = 0;
    slice_walk w;
    for (walk_start(&w, slice); walk_more(&w);) {
        for (int i = 0; i < w.count; i++) {
            const double x = w.x[i].high;
            if (isfinite(x))
                big_add(&sum, x);
            else if (!isnan(x) || !output->skip_nan)
                special += x;
            count += !isnan(x);
        }
    }
    const int64_t divisor = output->op == FOLDCL_MEAN ? count : 1;
    return (answer_t){{special != 0 ? special
                       : divisor    ? big_round(sum, divisor, output->values.dtype)
                                    : NAN}};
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
    const double unit = in_f64 ? 0x1p-53 : 0x1p-24;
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
        return summing(slice, output, unit);
    case FOLDCL_MEAN:
    case FOLDCL_NORM2:
        return summing(slice, output, unit);
    case FOLDCL_ANY:
    case FOLDCL_ALL:
    case FOLDCL_COUNT:
    case FOLDCL_SIZE:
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
static int compare_values(number_t a, number_t b)
{
    if (isnan(a.high) || isnan(b.high))
        return (isnan(a.high) != 0) - (isnan(b.high) != 0);
    return number_less(b, a) - number_less(a, b);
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
    slice_walk w;
    for (walk_start(&w, slice); walk_more(&w);) {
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
    while (held < k)
        answers[held++] = element(slice, (number_t){is_real(slice->dtype) ? NAN : 0}, -1);
}

/* The lowest acceptable result for a `side` of -1, and the highest for 1. */
static number_t bound(const answer_t *answer, int side)
{
    const bool has_slack =
        isfinite(answer->value.high) && (answer->tolerance > 0 || answer->flushed > 0);
    if (!has_slack)
        return (number_t){ldexp(answer->value.high, answer->exponent),
                          ldexp(answer->value.low, answer->exponent)};
    const double edge = answer->value.high + side * answer->tolerance;
    return (number_t){ldexp(edge, answer->exponent) + side * answer->flushed};
}

bool reference_accepts(const answer_t *answer, foldcl_dtype dtype, number_t got)
{
    if (answer->unknown)
        return false;
    if (answer->is_integer && !is_real(dtype))
        return compare_values(got, number_wrapped(dtype, answer->bits)) == 0;
    if (answer->exponent == 0 && isfinite(answer->value.high) &&
        fabs(got.high - answer->value.high) < answer->tolerance)
        return true;
    const number_t least = bound(answer, -1), most = bound(answer, 1);
    if (dtype == FOLDCL_BOOL && answer->tolerance > 0 && least.high <= 0 && most.high >= 0)
        return true;
    return compare_values(number_converted(dtype, least), got) <= 0 &&
           compare_values(got, number_converted(dtype, most)) <= 0;
}
