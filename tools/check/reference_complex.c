#include "reference_complex.h"

#include <float.h>
#include <math.h>

static double part_at(const slice_t *slice, int64_t index, int part)
{
    return number_get(slice->data, part_of(slice->dtype), 2 * (slice->offset + index) + part);
}

static double magnitude_at(const slice_t *slice, int64_t index)
{
    const double x = part_at(slice, index, 0), y = part_at(slice, index, 1);
    return isnan(x) || isnan(y) ? NAN : hypot(x, y);
}

static double unit_of(const slice_t *slice)
{
    return slice->dtype == FOLDCL_C128 ? 0x1p-53 : 0x1p-24;
}

static answer_t reduce_part(const slice_t *slice, const foldcl_output *output, int part)
{
    const slice_t reals = {
        slice->data,  part_of(slice->dtype), 1, {slice->length}, {2}, 2 * slice->offset + part,
        slice->length};
    return reference_reduce(&reals, output);
}

/* The parts' results are added up, or their squares are. */
static answer_t combine(const slice_t *slice, const foldcl_output *output)
{
    const answer_t a = reduce_part(slice, output, 0), b = reduce_part(slice, output, 1);
    const bool b_leads = a.value.high == 0 || (b.value.high != 0 && b.exponent > a.exponent);
    const int exponent = b_leads ? b.exponent : a.exponent;
    const double x = ldexp(a.value.high, a.exponent - exponent),
                 y = ldexp(b.value.high, b.exponent - exponent);
    const bool is_root = output->op == FOLDCL_STD || output->op == FOLDCL_NORM2;
    const double value = is_root && !isnan(x + y) ? hypot(x, y) : x + y;
    const int roundings = output->op == FOLDCL_VAR || output->op == FOLDCL_STD ? 1024 : 32;
    /* Each part's result may have been rounded to a denormal. */
    const double least = ldexp(value > 0, (slice->dtype == FOLDCL_C128 ? -1074 : -149) - exponent);
    return (answer_t){
        {value}, roundings * unit_of(slice) * value + fmin(least, DBL_MAX / 4), exponent};
}

static answer_t reduce_magnitudes(const slice_t *slice, const foldcl_output *output, double *room)
{
    for (int64_t i = 0; i < slice->length; i++)
        room[i] = magnitude_at(slice, i);
    const slice_t reals = {room, FOLDCL_F64, 1, {slice->length}, {1}, 0, slice->length};
    answer_t answer = reference_reduce(&reals, output);
    if (!answer.is_integer)
        answer.tolerance =
            (output->op == FOLDCL_MAXABS ? 4 : 32) * unit_of(slice) * answer.value.high;
    return answer;
}

/* Takes a power of two out of a finite number, and gives its exponent. */
static int split(double *x, double *y)
{
    const double larger = fmax(fabs(*x), fabs(*y));
    const int exponent = larger > 0 && isfinite(larger) ? ilogb(larger) : 0;
    *x = ldexp(*x, -exponent);
    *y = ldexp(*y, -exponent);
    return exponent;
}

static void multiply(const slice_t *slice, answer_t parts[2])
{
    double real = 1, imaginary = 0, roundings = 0;
    int64_t exponent = 0;
    for (int64_t i = 0; i < slice->length; i++) {
        double x = part_at(slice, i, 0), y = part_at(slice, i, 1);
        roundings += x * y != 0 || fabs(x + y) != 1;
        exponent += split(&x, &y);
        const double next = fma(real, x, -imaginary * y);
        imaginary = fma(real, y, imaginary * x);
        real = next;
        exponent += split(&real, &imaginary);
    }
    /* That far out, every output has 0 or an infinity. */
    exponent = exponent < -2200 ? -2200 : exponent > 2200 ? 2200 : exponent;
    const double tolerance = 6 * roundings * unit_of(slice) * hypot(real, imaginary);
    parts[0] = (answer_t){{real}, tolerance, (int)exponent};
    parts[1] = (answer_t){{imaginary}, tolerance, (int)exponent};
}

void reference_complex(const slice_t *slice, const foldcl_output *output, double *room,
                       answer_t parts[2])
{
    parts[1] = (answer_t){.index = 0};
    switch (output->op) {
    case FOLDCL_SUM:
    case FOLDCL_MEAN:
        parts[0] = reduce_part(slice, output, 0);
        parts[1] = reduce_part(slice, output, 1);
        break;
    case FOLDCL_PROD:
        multiply(slice, parts);
        break;
    case FOLDCL_VAR:
    case FOLDCL_STD:
    case FOLDCL_SUMSQ:
    case FOLDCL_NORM2:
        parts[0] = combine(slice, output);
        break;
    case FOLDCL_NORM1:
    case FOLDCL_MAXABS:
    case FOLDCL_ANY:
    case FOLDCL_ALL:
    case FOLDCL_COUNT:
    case FOLDCL_SIZE:
        parts[0] = reduce_magnitudes(slice, output, room);
        break;
    default:
        parts[0] = (answer_t){.unknown = true};
    }
}

bool reference_may_pick(const slice_t *slice, const answer_t *answer, int64_t index)
{
    if (index < 0 || index >= slice->length || answer->index < 0)
        return false;
    const bool is_tie = fabs(part_at(slice, index, 0)) == fabs(part_at(slice, answer->index, 0)) &&
                        fabs(part_at(slice, index, 1)) == fabs(part_at(slice, answer->index, 1));
    return !is_tie && magnitude_at(slice, index) >= answer->value.high - 2 * answer->tolerance;
}
