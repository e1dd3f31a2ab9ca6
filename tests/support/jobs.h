/* Trials that a test submits itself, on queues of its own. */
#ifndef JOBS_H
#define JOBS_H

#include "support.h"

typedef struct {
    trial_input input;
    trial_run run;
    foldcl_error error;
} job_t;

void open_job(foldcl_context *context, trial_t trial, job_t *job);
void submit(job_t *job, foldcl_submit how);
void close_job(job_t *job);

/* Skips the test if it needs an out-of-order queue, and the device has none. */
cl_command_queue new_queue(foldcl_context *context, bool out_of_order);

#endif
