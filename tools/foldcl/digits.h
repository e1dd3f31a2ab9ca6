/* Elements as text, in the fewest digits that read back the same. */
#ifndef DIGITS_H
#define DIGITS_H

#include "cli.h"

typedef struct {
    char text[72];
} digits_t;

/* For people. The tensor is in host memory, and `at` counts from its data. */
digits_t format_element(const foldcl_tensor *t, int64_t at);

/* For JSON and CSV; not of a complex type. A real always has a point or an exponent, and a narrow
 * one has the digits of an f32. What is not finite is NaN, Infinity or -Infinity. */
digits_t format_for_programs(const void *data, foldcl_dtype dtype, int64_t at);

#endif
