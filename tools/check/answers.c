#include "answers.h"

#include "reference_complex.h"
#include "reference_quantile.h"
#include "sift.h"

#include <float.h>
#include <stdlib.h>

question_t question_about(const trial_run *run, int output, const void *mapped, const void *mask)
{
    question_t q = {run,
                    mapped,
                    mask,
                    {run->outputs[output]},
                    trial_element(&run->trial, output),
                    &run->layouts[output],
                    trial_ranks(&run->trial.outputs[output])};
    q.output->op = run->trial.outputs[output].op;
    q.output->values.dtype = part_of(q.output->values.dtype);
    return q;
}

slice_t slice_in(const question_t *q, slice_t tensor, const int64_t *strides, int64_t number,
                 int64_t *at)
{
    const trial_run *run = q->run;
    const trial_t *trial = &run->trial;
    slice_t s = tensor;
    s.length = s.shape[0] = 1;
    s.strides[0] = s.rank = 0;
    for (int axis = 0; axis < trial->rank; axis++)
        s.rank += trial_reduces(trial, axis);
    *at = 0;
    int64_t dense = 1;
    for (int axis = trial->rank - 1, slice_axis = s.rank; axis >= 0;
         dense *= trial->shape[axis--]) {
        const bool reduced = trial_reduces(trial, axis);
        const int64_t stride = strides ? strides[axis] : dense;
        const int64_t count = !reduced ? trial->shape[axis] : trial->lengths ? trial->segments : 1;
        int64_t begin = number % count, end = trial->shape[axis];
        const int64_t place = begin;
        number /= count;
        if (reduced && trial->lengths) {
            end = (int64_t)number_get(run->offsets.host, run->offsets.dtype, begin + 1);
            begin = (int64_t)number_get(run->offsets.host, run->offsets.dtype, begin);
        }
        *at += (trial->scan.is_set ? begin : place) * q->layout->by_axis[axis];
        s.offset += begin * stride;
        if (reduced) {
            s.length *= s.shape[--slice_axis] = end - begin;
            s.strides[slice_axis] = stride;
        }
    }
    s.rank += s.rank == 0;
    return s;
}

slice_t slice_of(const question_t *q, const void *worked_out, int64_t number, int64_t *at)
{
    const trial_run *run = q->run;
    const slice_t tensor = {worked_out ? worked_out : run->input->host, q->element,
                            .offset = worked_out ? 0 : run->reduction.input.offset};
    return slice_in(q, tensor, worked_out ? NULL : run->trial.strides, number, at);
}

/* Gives a complex maxabs the index that it has, if that is as good. */
static void allow_near_tie(const question_t *q, const sifted_t *sifted, int64_t at,
                           answer_t *answer)
{
    const foldcl_tensor *indices = &q->output->indices;
    const int64_t got = (int64_t)number_get(q->indices, indices->dtype, indices->offset + at);
    for (int64_t i = 0; i < sifted->slice.length; i++)
        if (sifted->indices[i] == got && reference_may_pick(&sifted->slice, answer, i))
            answer->index = i;
}

bool find_answers(const question_t *q, int64_t number, int64_t *at, answer_t *answers)
{
    return find_answers_among(q, number, NULL, 0, at, answers);
}

bool find_answers_among(const question_t *q, int64_t number, const members_t *members,
                        int64_t shift, int64_t *at, answer_t *answers)
{
    const int64_t ranks = q->ranks;
    sifted_t sifted = {slice_of(q, q->mapped, number, at)};
    if (members || q->mask || q->output->last_index || is_complex(q->element)) {
        const slice_t whole = sifted.slice, mask = slice_of(q, q->mask, number, at);
        if (!sift(&whole, members, q->mask ? &mask : NULL, q->output, &sifted))
            return false;
    }
    *at += shift;
    bool found = true;
    if (q->output->k)
        reference_topk(&sifted.slice, q->output, answers);
    else if (is_quantile(q->output->op))
        found = reference_quantiles(&sifted.slice, q->output, q->run->fp64, answers);
    else if (!is_complex(q->element))
        answers[0] = reference_reduce(&sifted.slice, q->output);
    answers[ranks] = (answer_t){.index = 0};
    if (is_complex(q->element)) {
        reference_complex(&sifted.slice, q->output, sifted.room, answers);
        if (q->indices && sifted.indices)
            allow_near_tie(q, &sifted, *at, answers);
    }
    for (answer_t *a = answers; sifted.indices && a < answers + ranks; a++)
        a->index = a->index < 0 || a->index >= sifted.slice.length ? -1 : sifted.indices[a->index];
    free(sifted.indices);
    return found;
}

double flushed_by(const trial_run *run, foldcl_dtype element)
{
    const bool wide = part_of(element) == FOLDCL_F64;
    cl_device_fp_config config = CL_FP_DENORM;
    clGetDeviceInfo(foldcl_context_device(run->context),
                    wide ? CL_DEVICE_DOUBLE_FP_CONFIG : CL_DEVICE_SINGLE_FP_CONFIG, sizeof config,
                    &config, NULL);
    return config & CL_FP_DENORM ? 0 : 4 * (wide ? DBL_MIN : (double)FLT_MIN);
}
