/* Takes a trial through the steps that need no device. */
#ifndef PURE_H
#define PURE_H

#include "family/families.h"
#include "plan/plan.h"
#include "support.h"

typedef struct {
    fcl_request request;
    fcl_problem problem;
    fcl_schedule schedule;
    foldcl_error error;
} pure_t;

/* The results last until the next call. */
const pure_t *normalised(trial_t trial);
const pure_t *planned(trial_t trial, const fcl_traits *traits, foldcl_status *status);

#endif
