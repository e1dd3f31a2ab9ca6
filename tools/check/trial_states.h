/* Runs a trial in chunks, through partial states. */
#ifndef CHECK_TRIAL_STATES_H
#define CHECK_TRIAL_STATES_H

#include "trial_run.h"

foldcl_status trial_by_states(trial_run *run, const foldcl_submit *submit, foldcl_error *error);

#endif
