#include "parameter.h"

#include "options.h"
#include "types.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A whole number that is being read, in decimal or in binary. */
typedef struct {
    unsigned radix;
    double places; /* how many digits are yet to come before the point */
    uint64_t size;
    bool fits; /* it has neither overflowed, nor had a fraction */
} whole_t;

static void take_digit(whole_t *w, unsigned digit)
{
    if (w->places-- > 0) {
        w->fits &= w->size <= (UINT64_MAX - digit) / w->radix;
        w->size = w->size * w->radix + digit;
    } else {
        w->fits &= digit == 0;
    }
}

/* The size of a finite number that strtod takes, such as -120, 1.2e2 or 0xf.0p3, if that is whole
 * and fits. A double would lose its last digits. */
static bool read_size(const char *text, uint64_t *size)
{
    text += strspn(text, " \t\n\v\f\r+-");
    const bool hex = strpbrk(text, "xX") != NULL;
    text += hex ? 2 : 0;
    const size_t length = strcspn(text, hex ? "pP" : "eE");
    const size_t before_point = strcspn(text, hex ? ".pP" : ".eE");
    const double exponent = text[length] ? strtod(text + length + 1, NULL) : 0;
    whole_t w = {hex ? 2 : 10, (double)before_point * (hex ? 4 : 1) + exponent, .fits = true};
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '.')
            continue;
        const unsigned digit = (unsigned)strtoul((char[]){text[i], 0}, NULL, 16);
        for (int bit = hex ? 3 : 0; bit >= 0; bit--)
            take_digit(&w, hex ? digit >> bit & 1U : digit);
    }
    while (w.fits && w.size && w.places > 0)
        take_digit(&w, 0);
    *size = w.size;
    return w.fits;
}

/* False unless the text is a whole number that the parameter's type holds. */
static bool set_integer(foldcl_parameter *parameter, const char *text, double rounded)
{
    uint64_t size = 0;
    if (!isfinite(rounded) || !read_size(text, &size))
        return false;
    const uint64_t bits = rounded < 0 ? 0 - size : size;
    number_set_bits(&parameter->value, parameter->dtype, 0, bits);
    const number_t held = number_get_exactly(&parameter->value, parameter->dtype, 0);
    return number_bits(held) == bits && (held.high < 0) == (rounded < 0);
}

int read_parameter(const char *text, foldcl_dtype real, char *name, size_t capacity,
                   foldcl_parameter *parameter)
{
    const char *value = strchr(text, '=');
    if (!value || (size_t)(value - text) >= capacity)
        return USAGE("--param: \"%s\" is not NAME=VALUE or NAME:TYPE=VALUE", text);
    snprintf(name, capacity, "%.*s", (int)(value++ - text), text);
    char *type = strchr(name, ':'), *end = NULL;
    int one = 0;
    if (type) {
        *type = 0;
        TRY(parse_dtypes("--param", type + 1, &parameter->dtype, 1, &one));
    }
    const double number = strtod(value, &end);
    const bool whole = !value[strspn(value, "+-0123456789")];
    if (!type)
        parameter->dtype = !whole ? real : fabs(number) <= INT32_MAX ? FOLDCL_I32 : FOLDCL_I64;
    parameter->name = name;
    if (end == value || *end ||
        !(is_real(parameter->dtype) || set_integer(parameter, value, number)))
        return USAGE("--param: \"%s\" is not a value of type %s", value,
                     foldcl_dtype_name(parameter->dtype));
    if (is_real(parameter->dtype))
        number_set(&parameter->value, parameter->dtype, 0,
                   parameter->dtype == FOLDCL_F32 ? strtof(value, NULL) : number);
    return EXIT_OK;
}
