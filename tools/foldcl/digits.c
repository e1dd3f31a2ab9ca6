#include "digits.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The fewest digits that read back as the same element. */
static digits_t format_real(foldcl_dtype dtype, double x)
{
    digits_t w = {"nan"};
    if (isnan(x))
        return w;
    /* Whole numbers are shown in full. */
    if (fabs(x) < (dtype == FOLDCL_F64 ? 1e15 : 1e8) && x == floor(x)) {
        snprintf(w.text, sizeof w.text, "%.0f", x);
        return w;
    }
    /* %g drops zeros at the end, so there is no need to try fewer digits than always survive. */
    const number_format_t format = number_format(dtype);
    const bool is_normal = fabs(x) >= ldexp(1, format.least_exponent + 1);
    const int fewest = !is_normal            ? 1
                       : dtype == FOLDCL_F64 ? DBL_DIG
                       : dtype == FOLDCL_F32 ? FLT_DIG
                                             : 1;
    for (int digits = fewest; digits <= 17; digits++) {
        snprintf(w.text, sizeof w.text, "%.*g", digits, x);
        if (number_round(dtype, strtod(w.text, NULL)) == x)
            break;
    }
    return w;
}

/* As Python writes one, such as 1.5-2j. */
static digits_t format_complex(const foldcl_tensor *t, int64_t at)
{
    const foldcl_dtype part = part_of(t->dtype);
    const digits_t real = format_real(part, number_get(t->data, part, 2 * at));
    const digits_t imaginary = format_real(part, number_get(t->data, part, 2 * at + 1));
    digits_t w;
    snprintf(w.text, sizeof w.text, "%.32s%s%.32sj", real.text, *imaginary.text == '-' ? "" : "+",
             imaginary.text);
    return w;
}

digits_t format_element(const foldcl_tensor *t, int64_t at)
{
    if (is_complex(t->dtype))
        return format_complex(t, at);
    const double x = number_get(t->data, t->dtype, at);
    if (is_real(t->dtype))
        return format_real(t->dtype, x);
    digits_t w;
    if (t->dtype == FOLDCL_BOOL)
        snprintf(w.text, sizeof w.text, "%s", x != 0 ? "true" : "false");
    else if (t->dtype == FOLDCL_I64)
        snprintf(w.text, sizeof w.text, "%" PRId64, ((const int64_t *)t->data)[at]);
    else if (t->dtype == FOLDCL_U64)
        snprintf(w.text, sizeof w.text, "%" PRIu64, ((const uint64_t *)t->data)[at]);
    else
        snprintf(w.text, sizeof w.text, "%.0f", x);
    return w;
}

digits_t format_for_programs(const void *data, foldcl_dtype dtype, int64_t at)
{
    if (!is_real(dtype))
        return format_element(&(foldcl_tensor){.data = (void *)data, .dtype = dtype}, at);
    const double x = number_get(data, dtype, at);
    if (!isfinite(x))
        return isnan(x) ? (digits_t){"NaN"}
               : x < 0  ? (digits_t){"-Infinity"}
                        : (digits_t){"Infinity"};
    digits_t w = format_real(dtype == FOLDCL_F64 ? FOLDCL_F64 : FOLDCL_F32, x);
    if (!strpbrk(w.text, ".e"))
        memcpy(w.text + strlen(w.text), ".0", sizeof ".0");
    return w;
}
