/* Sums doubles with no rounding, in schoolbook integers. */
#ifndef CHECK_BIG_SUM_H
#define CHECK_BIG_SUM_H

#include "number.h"

/* Digit i weighs 2^(16 i - BIG_POINT). Those below a double's least are for dividing. */
#define BIG_DIGITS 146
#define BIG_POINT (1074 + 128)

/* Start it zeroed. It takes 2^47 terms. */
typedef struct {
    int64_t digit[BIG_DIGITS];
} big_sum;

/* The term is finite. */
void big_add(big_sum *sum, double term);

/* sum / divisor, rounded once to nearest even in a real type. */
double big_round(big_sum sum, int64_t divisor, foldcl_dtype dtype);

#endif
