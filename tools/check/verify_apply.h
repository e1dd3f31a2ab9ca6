/* Compares the result of a trial's apply with the reference. */
#ifndef CHECK_VERIFY_APPLY_H
#define CHECK_VERIFY_APPLY_H

#include "trial_run.h"

/* As trial_verify. `mask` is what trial_masked gives, or NULL. */
foldcl_status verify_apply(const trial_run *run, const void *mask, int64_t most_slices,
                           foldcl_error *error);

#endif
