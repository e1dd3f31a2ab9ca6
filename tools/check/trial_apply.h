/* The apply of a trial: its expressions in OpenCL C and on the host, and its tensors. */
#ifndef CHECK_TRIAL_APPLY_H
#define CHECK_TRIAL_APPLY_H

#include "trial_run.h"

/* Fills in run->apply, with no memory behind its tensors. */
void trial_describe_apply(trial_run *run);

/* Follows the opening of the operands and the result. A trial in place gets a copy of its input
 * there, which it then reads. */
foldcl_status trial_bind_apply(trial_run *run, foldcl_error *error);

/* `place` is the element's position on the last axis. */
float trial_evaluate_then(trial_then then, float x, float first, float last, int64_t place);

/* Copies the input to a result's memory, and has the reduction read it there. */
foldcl_status trial_put_in_place(trial_run *run, const foldcl_tensor *result, foldcl_error *error);

#endif
