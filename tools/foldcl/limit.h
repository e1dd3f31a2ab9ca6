/* Measures what a device can do at best. */
#ifndef LIMIT_H
#define LIMIT_H

#include "timing.h"

typedef struct {
    cl_command_queue queue;
    cl_kernel kernel;
    size_t items, group;
} launch_t;

typedef struct {
    double bytes_per_second; /* of the fastest of many plain streaming kernels */
    double launch_seconds;   /* of an empty kernel */
    bool copies;             /* the kernels write what they read, and both count */
    /* A CPU's speed drifts, so there that kernel is kept, with its memory. */
    launch_t fastest;
    trial_input input;
    cl_mem output; /* their sum, or the copy */
} limit_t;

/* Close it even after a failure. */
foldcl_status measure_limit(foldcl_context *context, const foldcl_device_info *info, bool quick,
                            bool copies, limit_t *limit, foldcl_error *error);
void limit_close(limit_t *limit);

/* Times a call, and gives the limit that held meanwhile. */
foldcl_status time_against_limit(cl_command_queue queue, limit_t *limit, timed_t *timed, bool quick,
                                 double *bytes_per_second, foldcl_error *error);

#endif
