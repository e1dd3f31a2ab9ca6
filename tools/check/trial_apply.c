#include "trial_apply.h"

#include "trial_code.h"
#include "trial_error.h"

#include <stdio.h>
#include <string.h>

static void write_then(trial_run *run)
{
    const int last = run->trial.output_count - 1;
    if (run->trial.apply.then == THEN_STANDARDISE)
        snprintf(run->then, sizeof run->then, "((float)x - (float)r0) / (float)r%d", last);
    else if (run->trial.apply.then == THEN_QUANTISE)
        snprintf(run->then, sizeof run->then, "(float)x / (float)r0 * 448");
    else
        snprintf(run->then, sizeof run->then, "(float)x - (float)r0 + (float)r%d / 4 + i%d %% 3",
                 last, run->trial.rank - 1);
    run->apply.then = run->then;
}

float trial_evaluate_then(trial_then then, float x, float first, float last, int64_t place)
{
    return then == THEN_STANDARDISE ? (x - first) / last
           : then == THEN_QUANTISE  ? x / first * 448
                                    : x - first + last / 4 + (float)(place % 3);
}

/* Where the shape varies, a dense result has no strides, and another those of the longest. */
static void lay_out_result(trial_run *run, foldcl_tensor *result)
{
    const trial_t *trial = &run->trial;
    trial_tensor *t = &run->applied;
    if (trial->apply.in_place) {
        memcpy(t->by_axis, trial->strides, sizeof t->by_axis);
        t->count = trial_span(trial);
        return;
    }
    const bool is_row_major = trial->varies && trial->results == RESULTS_DENSE;
    for (int axis = 0; axis < trial->rank; axis++)
        t->shape[axis] = trial->shape[axis] + (is_row_major ? 0 : trial->spare[axis]);
    t->count = trial_lay_out(trial->rank, t->shape, trial->results, t->by_axis, &result->offset) +
               2 * (int64_t)GUARD;
    result->strides = is_row_major ? NULL : t->by_axis;
    result->offset += GUARD + trial->padding % 2;
}

void trial_describe_apply(trial_run *run)
{
    const trial_t *trial = &run->trial;
    const trial_apply *wanted = &trial->apply;
    foldcl_apply *apply = &run->apply;
    *apply = (foldcl_apply){.form = wanted->form,
                            .skip_nan = wanted->skip_nan,
                            .result = run->reduction.input,
                            .eps = wanted->eps};
    apply->result.dtype = wanted->dtype           ? wanted->dtype
                          : is_real(trial->dtype) ? trial->dtype
                                                  : FOLDCL_F32;
    lay_out_result(run, &apply->result);
    if (wanted->then)
        write_then(run);
    if (wanted->weight)
        trial_describe_operand(run, OPERAND_WEIGHT);
    if (wanted->bias)
        trial_describe_operand(run, OPERAND_BIAS);
    apply->weight = run->map_inputs[OPERAND_WEIGHT];
    apply->bias = run->map_inputs[OPERAND_BIAS];
    run->reduction.apply = apply;
}

foldcl_status trial_put_in_place(trial_run *run, const foldcl_tensor *result, foldcl_error *error)
{
    const size_t bytes = (size_t)trial_span(&run->trial) * foldcl_dtype_size(result->dtype);
    run->reduction.input.buffer = result->buffer;
    run->reduction.input.data = result->data;
    if (result->data) {
        memcpy(result->data, run->input->host, bytes);
        return FOLDCL_OK;
    }
    return trial_check_cl(clEnqueueWriteBuffer(foldcl_context_queue(run->context), result->buffer,
                                               CL_TRUE, 0, bytes, run->input->host, 0, NULL, NULL),
                          "copying the input", error);
}

foldcl_status trial_bind_apply(trial_run *run, foldcl_error *error)
{
    run->apply.weight = run->map_inputs[OPERAND_WEIGHT];
    run->apply.bias = run->map_inputs[OPERAND_BIAS];
    return run->trial.apply.in_place ? trial_put_in_place(run, &run->apply.result, error)
                                     : FOLDCL_OK;
}
