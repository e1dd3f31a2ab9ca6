#include "timing.h"

#include <stdlib.h>
#include <time.h>

#define MOST_BATCHES 11

static double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + (double)t.tv_nsec * 1e-9;
}

static foldcl_status time_batch(cl_command_queue queue, call_fn call, void *user, int calls,
                                double *seconds, foldcl_error *error)
{
    foldcl_status status = FOLDCL_OK;
    const double start = now();
    for (int i = 0; status == FOLDCL_OK && i < calls; i++)
        status = call(user, error);
    const cl_int code = clFinish(queue);
    *seconds = (now() - start) / calls;
    return status ? status : trial_check_cl(code, "clFinish", error);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

foldcl_status time_calls(cl_command_queue queue, call_fn call, void *user, bool quick,
                         timing_t *timing, foldcl_error *error)
{
    /* A batch lasts long enough for its one wait not to count. */
    const double wanted = quick ? 0.003 : 0.02;
    const int batches = quick ? 3 : MOST_BATCHES;
    double seconds[MOST_BATCHES] = {0};
    int calls = 1;
    foldcl_status status = time_batch(queue, call, user, calls, seconds, error);
    for (int pass = 0; status == FOLDCL_OK && pass < 2; pass++) {
        calls = seconds[0] * 10000 < wanted ? 10000 : 1 + (int)(wanted / seconds[0]);
        if (pass == 0)
            status = time_batch(queue, call, user, calls, seconds, error);
    }
    for (int i = 0; status == FOLDCL_OK && i < batches; i++)
        status = time_batch(queue, call, user, calls, &seconds[i], error);
    qsort(seconds, (size_t)batches, sizeof *seconds, ascending);
    timing->seconds = seconds[batches / 2];
    timing->spread = (seconds[batches - 1 - batches / 4] - seconds[batches / 4]) / timing->seconds;
    return status;
}
