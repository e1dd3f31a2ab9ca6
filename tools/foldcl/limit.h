/* Measures what a device can do at best. */
#ifndef LIMIT_H
#define LIMIT_H

#include "timing.h"

typedef struct {
    double bytes_per_second; /* of the fastest of many plain streaming kernels */
    double launch_seconds;   /* of an empty kernel */
} limit_t;

foldcl_status measure_limit(foldcl_context *context, const foldcl_device_info *info, bool quick,
                            limit_t *limit, foldcl_error *error);

#endif
