/* The reference for the named forms, with the bounds of docs/results.md. */
#ifndef CHECK_REFERENCE_FORMS_H
#define CHECK_REFERENCE_FORMS_H

#include "reference.h"

/* What a form needs of one slice. Set the first four, and have reference_measure find the rest. */
typedef struct {
    foldcl_form form;
    double eps;     /* as in foldcl_apply */
    bool wide;      /* it is worked in f64 */
    double flushed; /* elements below this may count as 0, on a device with no denormals */

    int exponent;        /* the fields below are of the elements divided by 2 to this power */
    double centre, rest; /* their sum is the mean, or the largest element, or 0 */
    double divisor;
    double spread; /* the standard deviation */
} form_terms;

/* `x` has the elements that take part. */
void reference_measure(const double *x, int64_t count, form_terms *terms);

answer_t reference_form(const form_terms *terms, double x, double weight, double bias);

/* The result of an element that takes no part. */
answer_t reference_left_out(foldcl_form form);

#endif
