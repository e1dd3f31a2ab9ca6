#include "timing.h"

#include "system.h"

#include <stdlib.h>

#define MOST_BATCHES 11

static foldcl_status time_batch(cl_command_queue queue, call_fn call, void *user, int calls,
                                double *seconds, foldcl_error *error)
{
    foldcl_status status = FOLDCL_OK;
    const double start = system_seconds();
    for (int i = 0; status == FOLDCL_OK && i < calls; i++)
        status = call(user, error);
    const cl_int code = clFinish(queue);
    *seconds = (system_seconds() - start) / calls;
    return status ? status : trial_check_cl(code, "clFinish", error);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Warms up, and finds how many calls make a batch so long that its one wait does not count. */
static foldcl_status size_batch(cl_command_queue queue, const timed_t *t, bool quick, int *calls,
                                foldcl_error *error)
{
    const double wanted = quick ? 0.003 : 0.02;
    foldcl_status status = FOLDCL_OK;
    *calls = 1;
    for (int pass = 0; status == FOLDCL_OK && pass < 2; pass++) {
        double seconds = 0;
        status = time_batch(queue, t->call, t->user, *calls, &seconds, error);
        *calls = seconds * 10000 < wanted ? 10000 : 1 + (int)(wanted / seconds);
    }
    return status;
}

static foldcl_status time_in_turn(cl_command_queue queue, timed_t *all, int count, bool quick,
                                  foldcl_error *error)
{
    const int batches = quick ? 3 : MOST_BATCHES;
    double seconds[2][MOST_BATCHES] = {{0}};
    int calls[2] = {0};
    foldcl_status status = FOLDCL_OK;
    for (int t = 0; status == FOLDCL_OK && t < count; t++)
        status = size_batch(queue, &all[t], quick, &calls[t], error);
    for (int i = 0; i < batches; i++)
        for (int t = 0; status == FOLDCL_OK && t < count; t++)
            status = time_batch(queue, all[t].call, all[t].user, calls[t], &seconds[t][i], error);
    for (int t = 0; t < count; t++) {
        double *sorted = seconds[t];
        qsort(sorted, (size_t)batches, sizeof *sorted, ascending);
        const double median = sorted[batches / 2];
        all[t].timing =
            (timing_t){median, (sorted[batches - 1 - batches / 4] - sorted[batches / 4]) / median};
    }
    return status;
}

foldcl_status time_calls(cl_command_queue queue, call_fn call, void *user, bool quick,
                         timing_t *timing, foldcl_error *error)
{
    timed_t timed = {call, user};
    const foldcl_status status = time_in_turn(queue, &timed, 1, quick, error);
    *timing = timed.timing;
    return status;
}

foldcl_status time_both(cl_command_queue queue, timed_t both[2], bool quick, foldcl_error *error)
{
    return time_in_turn(queue, both, 2, quick, error);
}
