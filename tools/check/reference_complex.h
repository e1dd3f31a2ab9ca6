/* The reference for complex elements, which builds on that for reals. */
#ifndef CHECK_REFERENCE_COMPLEX_H
#define CHECK_REFERENCE_COMPLEX_H

#include "reference.h"

/* Gives the real and the imaginary part of the result. The slice is dense on one axis, and any NaN
 * that is to be skipped has been left out. `room` is for a double for each of its elements. */
void reference_complex(const slice_t *slice, const foldcl_output *output, double *room,
                       answer_t parts[2]);

/* Magnitudes are rounded, so maxabs may give the index of another element that is as large within
 * the tolerance. But one with the very same parts is a tie, for which there is a rule. */
bool reference_may_pick(const slice_t *slice, const answer_t *answer, int64_t index);

#endif
