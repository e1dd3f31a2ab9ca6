/* Asks the reference about the slices of an open trial. */
#ifndef CHECK_ANSWERS_H
#define CHECK_ANSWERS_H

#include "sift.h"
#include "trial_run.h"

typedef struct {
    const trial_run *run;
    const void *mapped, *mask; /* the values of the map and of the mask, or NULL */
    foldcl_output output[1];   /* with the operator that an own one stands for, and a part's type */
    foldcl_dtype element;
    const trial_tensor *layout;
    int64_t ranks;          /* results for each slice */
    unsigned char *indices; /* a copy of those that the device gave, or NULL */
} question_t;

question_t question_about(const trial_run *run, int output, const void *mapped, const void *mask);

/* Fills in each rank's answer, and after those the imaginary part of any. `answers` has room for
 * twice the ranks. Also gives where the slice's first result lies. False if memory ran out. */
bool find_answers(const question_t *q, int64_t number, int64_t *at, answer_t *answers);

/* The same for the members of one of its bins, whose results lie `shift` further on. */
bool find_answers_among(const question_t *q, int64_t number, const members_t *members,
                        int64_t shift, int64_t *at, answer_t *answers);

/* A slice of a tensor that has the input's shape. NULL strides mean row-major. Slices are numbered
 * as their results lie, and `at` gets where the first of this one's does. */
slice_t slice_in(const question_t *q, slice_t tensor, const int64_t *strides, int64_t number,
                 int64_t *at);

/* Of `worked_out`, which is row-major, or if that is NULL of the input. */
slice_t slice_of(const question_t *q, const void *worked_out, int64_t number, int64_t *at);

/* The error that the device may add to a real, if it has no denormals. */
double flushed_by(const trial_run *run, foldcl_dtype element);

#endif
