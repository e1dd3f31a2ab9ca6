/* Turns the arguments of `reduce` and `explain` into a reduction. */
#ifndef JOB_H
#define JOB_H

#include "npy.h"
#include "options.h"

/* It must not move while it is open. */
typedef struct {
    foldcl_context *context;
    foldcl_reduction reduction; /* its results have no memory yet */
    foldcl_output outputs[FOLDCL_MAX_RESULTS];
    strings_t files, index_files; /* from -o and --indices */
    bool source;                  /* --source */

    npy_file file;
    numbers_t shape, strides, result_shape;
    int axes[FOLDCL_MAX_RANK];
} job_t;

/* Close it even after a failure. */
int job_open(int argc, char **argv, bool explaining, job_t *job);
void job_close(job_t *job);

/* Whether the operator's main result is its indices. */
bool gives_indices(foldcl_op op);

/* Whether --indices applies to it. */
bool offers_indices(foldcl_op op);

#endif
