/* Seeded offsets of segments. */
#ifndef CHECK_TRIAL_SEGMENTS_H
#define CHECK_TRIAL_SEGMENTS_H

#include "trial_run.h"

/* Fills run->offsets. The caller closes them, even after a failure. */
foldcl_status trial_open_segments(trial_run *run, foldcl_error *error);

#endif
