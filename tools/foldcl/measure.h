/* Verifies a trial and then times it, for `bench` and `tune`. */
#ifndef MEASURE_H
#define MEASURE_H

#include "limit.h"

/* Keeps the input from one measurement to the next, where it can. */
typedef struct {
    foldcl_context *context;
    foldcl_device_info info;
    bool quick;
    bool sampled;              /* verify only some of the outputs */
    limit_t limit, copy_limit; /* each all 0, unless it has been measured */
    trial_input input;
    data_kind data;
    int64_t period; /* the slice length that the data was made for */
} bench_t;

typedef struct {
    timing_t timing;
    int64_t bytes; /* read and written, each once */
    double limit;  /* in bytes per second, at the time */
    foldcl_plan_info plan;
} measurement_t;

foldcl_status measure(bench_t *bench, const trial_t *trial, measurement_t *result,
                      foldcl_error *error);

void bench_close(bench_t *bench);

#endif
