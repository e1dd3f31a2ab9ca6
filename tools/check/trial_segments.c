#include "trial_segments.h"

#include "trial_error.h"

#include <math.h>
#include <stdlib.h>

/* A segment's share of the axis, in no unit. */
static double draw(const trial_t *trial, int64_t segment)
{
    uint64_t state = trial->seed * 977 + (uint64_t)segment * UINT64_C(0x9e3779b97f4a7c15);
    const double uniform = (double)((random_next(&state) >> 11) + 1) * 0x1p-53;
    if (trial->lengths == LENGTHS_POWER_LAW)
        return pow(uniform, -1 / 1.2);
    return trial->lengths == LENGTHS_ONE_HUGE && segment == trial->segments / 3
               ? (double)trial->segments / 2
               : uniform;
}

foldcl_status trial_open_segments(trial_run *run, foldcl_error *error)
{
    const trial_t *trial = &run->trial;
    trial_input *offsets = &run->offsets;
    offsets->host = malloc((size_t)offsets->count * foldcl_dtype_size(offsets->dtype));
    if (!offsets->host)
        return trial_fail(error, FOLDCL_ERROR_MEMORY, "no host memory for the offsets");
    const int64_t margin = trial->lengths == LENGTHS_ONE_HUGE ? trial_slice_length(trial) / 50 : 0;
    const int64_t covered = trial_slice_length(trial) - 2 * margin;
    double total = 0, before = 0;
    for (int64_t s = 0; s < trial->segments; s++)
        total += draw(trial, s);
    for (int64_t s = 0; s <= trial->segments; before += draw(trial, s++))
        number_set_bits(offsets->host, offsets->dtype, s,
                        (uint64_t)(margin + (s ? (int64_t)(before / total * (double)covered) : 0)));
    TRIAL_TRY(trial_input_upload(run->context, trial->way, offsets, error));
    run->segments.buffer = offsets->buffer;
    run->segments.data = offsets->buffer ? NULL : offsets->host;
    return FOLDCL_OK;
}
