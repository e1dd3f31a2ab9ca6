#include "reference_forms.h"

#include <math.h>

typedef struct {
    double sum, error;
} total_t;

static void add(total_t *total, double x)
{
    const double sum = total->sum + x;
    if (isfinite(sum))
        total->error += fabs(total->sum) >= fabs(x) ? total->sum - sum + x : x - sum + total->sum;
    total->sum = sum;
}

static double value_of(total_t total)
{
    return total.sum + total.error;
}

static bool is_softmax(foldcl_form form)
{
    return form == FOLDCL_SOFTMAX || form == FOLDCL_LOG_SOFTMAX;
}

static void measure_exponentials(const double *x, int64_t count, form_terms *t)
{
    t->centre = -INFINITY;
    for (int64_t i = 0; i < count; i++)
        t->centre = x[i] > t->centre ? x[i] : t->centre;
    t->centre = t->centre == -INFINITY ? 0 : t->centre;
    total_t total = {0};
    for (int64_t i = 0; i < count; i++)
        add(&total, exp(x[i] - t->centre));
    t->divisor = value_of(total);
}

static double deviation(const form_terms *t, double x)
{
    return ldexp(x, -t->exponent) - t->centre - t->rest;
}

static double mean_deviation(const double *x, int64_t count, const form_terms *t)
{
    total_t total = {0};
    for (int64_t i = 0; i < count; i++)
        add(&total, deviation(t, x[i]));
    return value_of(total) / (double)count;
}

static void measure_squares(const double *x, int64_t count, form_terms *t)
{
    const bool averages = t->form != FOLDCL_NORMALIZE;
    const double eps = t->eps < 0 ? 0 : t->eps > 0 ? t->eps : averages ? 1e-5 : 1e-12;
    const double least = averages ? sqrt(eps) : eps;
    double largest = least;
    for (int64_t i = 0; i < count; i++)
        largest = fabs(x[i]) > largest && isfinite(x[i]) ? fabs(x[i]) : largest;
    frexp(largest, &t->exponent);
    if (t->form == FOLDCL_LAYER_NORM) {
        t->centre = mean_deviation(x, count, t);
        t->rest = mean_deviation(x, count, t);
    }
    total_t squares = {0};
    for (int64_t i = 0; i < count; i++)
        add(&squares, deviation(t, x[i]) * deviation(t, x[i]));
    const double floor = least > 0 ? fmax(ldexp(least, -t->exponent), 0x1p-1000) : 0;
    t->spread = sqrt(value_of(squares) / (averages ? (double)count : 1));
    t->divisor = isnan(t->spread) ? NAN
                 : averages       ? hypot(t->spread, floor)
                                  : fmax(t->spread, floor);
}

void reference_measure(const double *x, int64_t count, form_terms *terms)
{
    terms->exponent = 0;
    terms->centre = terms->rest = 0;
    if (is_softmax(terms->form))
        measure_exponentials(x, count, terms);
    else
        measure_squares(x, count, terms);
}

answer_t reference_left_out(foldcl_form form)
{
    return (answer_t){{form == FOLDCL_LOG_SOFTMAX ? -INFINITY : 0}};
}

answer_t reference_form(const form_terms *t, double x, double weight, double bias)
{
    const double u = t->wide ? 0x1p-53 : 0x1p-24, tiny = t->wide ? 0x1p-1000 : 0x1p-100;
    if (is_softmax(t->form)) {
        const double below = t->centre - x;
        if (t->divisor == 0 && !isnan(x))
            return reference_left_out(t->form);
        const double y =
            t->form == FOLDCL_SOFTMAX ? exp(-below) / t->divisor : -below - log(t->divisor);
        return (answer_t){{y},
                          t->form == FOLDCL_LOG_SOFTMAX ? 64 * u + 4 * u * fabs(y)
                          : y > 0                       ? (64 + 4 * below) * u * y + tiny
                                                        : 0};
    }
    const double z = deviation(t, x) / t->divisor;
    const double spread = t->form == FOLDCL_LAYER_NORM ? t->spread / t->divisor : 0;
    const double flushed = ldexp(t->flushed, -t->exponent) / t->divisor * (1 + fabs(z));
    return (answer_t){{z * weight + bias},
                      (64 * u * (spread + fabs(z)) + tiny + flushed) * fabs(weight) +
                          2 * u * fabs(bias) + tiny};
}
