/* A trial runs one reduction on seeded data, into poisoned outputs between
 * guard bytes, and compares every result with the reference.
 *
 * This header runs trials, and includes the others that a user of them needs. */
#ifndef CHECK_TRIAL_H
#define CHECK_TRIAL_H

#include "trial_error.h"
#include "trial_input.h"
#include "trial_run.h"
#include "trial_spec.h"
#include "verify.h"

/* Opens the input and the trial, executes it, verifies every result, and closes both. */
foldcl_status trial_try(foldcl_context *context, const trial_t *trial, foldcl_error *error);

/* Fills in run->reduction, with no memory behind its tensors, and with no given edges. */
void trial_describe_reduction(const trial_t *trial, bool fp64, trial_run *run);

/* Close even after a failure. With an all-zero input it makes only the plan. */
foldcl_status trial_open(foldcl_context *context, const trial_t *trial, const trial_input *input,
                         trial_run *run, foldcl_error *error);
foldcl_status trial_execute(trial_run *run, const foldcl_submit *submit, foldcl_error *error);
void trial_close(trial_run *run);

#endif
