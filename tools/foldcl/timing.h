/* Times calls that enqueue work, back to back, by the wall clock. */
#ifndef TIMING_H
#define TIMING_H

#include "trial.h"

typedef struct {
    double seconds; /* per call: the median of the batches */
    double spread;  /* between their quartiles, as a share of the median */
} timing_t;

typedef foldcl_status (*call_fn)(void *user, foldcl_error *error);

/* Warms up first. */
foldcl_status time_calls(cl_command_queue queue, call_fn call, void *user, bool quick,
                         timing_t *timing, foldcl_error *error);

/* The same for two kinds of call, whose batches alternate, so that noise falls on both alike. */
typedef struct {
    call_fn call;
    void *user;
    timing_t timing;
} timed_t;
foldcl_status time_both(cl_command_queue queue, timed_t both[2], bool quick, foldcl_error *error);

#endif
