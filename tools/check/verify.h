/* Compares a trial's results with the reference. */
#ifndef CHECK_VERIFY_H
#define CHECK_VERIFY_H

#include "trial_run.h"

/* Reads the results through the context's queue. With `most_slices` above 0,
 * it checks only so many, evenly spread from the first to the last. An
 * operator or a type that the reference does not know is a mismatch. */
foldcl_status trial_verify(trial_run *run, int64_t most_slices, foldcl_error *error);

#endif
