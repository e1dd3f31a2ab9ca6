#include "measure.h"

/* Inputs smaller than this, or than four caches, are rotated through. Drivers
 * often report only the first-level cache. */
#define ROTATION_BYTES (INT64_C(256) << 20)

typedef struct {
    trial_run run;
    int64_t first, stride, copies, next;
} rotation_t;

static foldcl_status next_call(void *user, foldcl_error *error)
{
    rotation_t *r = user;
    r->run.reduction.input.offset = r->first + r->next * r->stride;
    r->next = r->next + 1 == r->copies ? 0 : r->next + 1;
    return trial_execute(&r->run, NULL, error);
}

static int64_t input_bytes(const trial_t *t, const int64_t *strides, int64_t span,
                           foldcl_dtype dtype)
{
    int64_t elements = 1;
    for (int axis = 0; axis < t->rank; axis++)
        elements *= strides[axis] == 0 && t->shape[axis] > 0 ? 1 : t->shape[axis];
    return (elements < span ? elements : span) * (int64_t)foldcl_dtype_size(dtype);
}

static int64_t bytes_of(const trial_run *run)
{
    const trial_t *t = &run->trial;
    int64_t bytes = input_bytes(t, t->strides, trial_span(t), t->dtype), results = 0;
    for (size_t i = 0; i < COUNT_OF(run->operands); i++)
        bytes += input_bytes(t, run->operand_layouts[i].by_axis, run->operands[i].count,
                             run->operands[i].dtype);
    int64_t elements = 1;
    for (int axis = 0; axis < t->rank; axis++)
        elements *= t->shape[axis];
    bytes += elements * (int64_t)foldcl_dtype_size(run->apply.result.dtype);
    bytes += input_bytes(t, run->label_layout.by_axis, run->labels.count, run->labels.dtype);
    if (t->lengths)
        bytes += run->offsets.count * (int64_t)foldcl_dtype_size(run->offsets.dtype);
    for (int i = 0; i < t->output_count; i++)
        results += trial_ranks(&t->outputs[i]) *
                   (int64_t)(foldcl_dtype_size(run->outputs[i].values.dtype) +
                             foldcl_dtype_size(run->outputs[i].indices.dtype));
    if (t->scan.is_set)
        return bytes + results * elements;
    return bytes + results * trial_slices(t) * (t->bins.grouping ? t->bins.count : 1);
}

static foldcl_status prepare_input(bench_t *b, const trial_t *trial, rotation_t *r,
                                   foldcl_error *error)
{
    const int64_t size = (int64_t)foldcl_dtype_size(trial->dtype), span = trial_span(trial);
    const int64_t largest = (int64_t)b->info.max_alloc_bytes / size;
    if (span > largest)
        return trial_fail(error, FOLDCL_ERROR_UNSUPPORTED,
                          "the input is larger than the device's largest allocation");
    int64_t wanted = 4 * (int64_t)b->info.cache_bytes;
    wanted = wanted < ROTATION_BYTES       ? ROTATION_BYTES
             : wanted > 4 * ROTATION_BYTES ? 4 * ROTATION_BYTES
                                           : wanted;
    /* Copies keep the view's alignment, and its place in sorted data. */
    const int64_t period =
        trial->data == DATA_RANDOM || trial->data == DATA_SMOOTH ? 0 : trial_slice_length(trial);
    const int64_t step = period ? 16 * period : 256;
    r->stride = (span / step + (span % step != 0 || span == 0)) * step;
    r->copies = (wanted / size * 15 / 16 + r->stride - 1) / r->stride;
    while (r->copies > 1 && r->copies * r->stride > largest)
        r->copies /= 2;

    const int64_t count = (r->copies - 1) * r->stride + span;
    if (b->input.buffer && b->input.dtype == trial->dtype && b->input.count >= count &&
        b->data == trial->data && b->period == period)
        return FOLDCL_OK;
    trial_input_close(&b->input);
    b->data = trial->data;
    b->period = period;
    /* A little to spare lets similar cases share it. */
    const int64_t spare = count + count / 16 <= largest ? count / 16 : 0;
    const foldcl_status status =
        trial_input_open(b->context, trial, count + spare, &b->input, error);
    if (status != FOLDCL_OK)
        trial_input_close(&b->input);
    return status;
}

foldcl_status measure(bench_t *bench, const trial_t *trial, measurement_t *result,
                      foldcl_error *error)
{
    rotation_t r = {.next = 0};
    limit_t *limit = trial_copies(trial) ? &bench->copy_limit : &bench->limit;
    *result = (measurement_t){.limit = limit->bytes_per_second};
    foldcl_status status = prepare_input(bench, trial, &r, error);
    if (status == FOLDCL_OK)
        status = trial_open(bench->context, trial, &bench->input, &r.run, error);
    if (status == FOLDCL_OK) {
        r.first = r.run.reduction.input.offset;
        result->bytes = bytes_of(&r.run);
        foldcl_plan_describe(r.run.plan, &result->plan);
        status = trial_execute(&r.run, NULL, error);
    }
    const int64_t sample = 2 + (1 << 20) / (trial_slice_length(trial) / (trial->segments + 1) + 64);
    if (status == FOLDCL_OK)
        status = trial_verify(&r.run, bench->sampled ? sample : 0, error);
    timed_t timed = {next_call, &r};
    if (status == FOLDCL_OK)
        status = time_against_limit(foldcl_context_queue(bench->context), limit, &timed,
                                    bench->quick, &result->limit, error);
    result->timing = timed.timing;
    trial_close(&r.run);
    return status;
}

void bench_close(bench_t *bench)
{
    trial_input_close(&bench->input);
    limit_close(&bench->limit);
    limit_close(&bench->copy_limit);
    foldcl_context_destroy(bench->context);
}
