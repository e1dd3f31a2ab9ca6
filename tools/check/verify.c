#include "verify.h"

#include "parallel.h"
#include "reference_complex.h"
#include "sift.h"
#include "trial_error.h"
#include "trial_maps.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const trial_run *run;
    const void *mapped, *mask; /* the values of the map and of the mask, or NULL */
    foldcl_output output[1];   /* with the operator that an own one stands for, and a part's type */
    foldcl_dtype element;
    int parts;                       /* of each value */
    unsigned char *values, *indices; /* copies, poisoned again as they are checked */
    int64_t slices, checked;
    double flushed; /* the error that a device with no denormals may add */
    atomic_bool failed;
    foldcl_error *error;
} check_t;

static bool first_to_fail(check_t *c)
{
    return !atomic_exchange(&c->failed, true);
}

static number_t take_result(unsigned char *data, foldcl_dtype dtype, int64_t at)
{
    /* A bool result must be exactly 0 or 1. */
    const number_t value = number_get_exactly(data, dtype == FOLDCL_BOOL ? FOLDCL_U8 : dtype, at);
    const size_t size = foldcl_dtype_size(dtype);
    memset(data + (size_t)at * size, POISON, size);
    return value;
}

typedef struct {
    char text[32];
} digits_t;

/* Every digit of a whole number, which a double may not have. */
static digits_t digits_of(number_t x)
{
    digits_t digits;
    if (x.low == 0)
        snprintf(digits.text, sizeof digits.text, "%.17g", x.high);
    else
        snprintf(digits.text, sizeof digits.text, "%s%" PRIu64, x.high < 0 ? "-" : "",
                 x.high < 0 ? 0 - number_bits(x) : number_bits(x));
    return digits;
}

/* Checks one part of a value. With the first goes the index, if there is one. */
static void check_answer(check_t *c, const answer_t *answer, int64_t slice, int64_t rank,
                         int64_t at, int part)
{
    const foldcl_tensor *values = &c->output->values, *indices = &c->output->indices;
    const number_t none = {0};
    const bool has_index = c->indices && part == 0;
    const number_t value =
        c->values ? take_result(c->values, values->dtype, (values->offset + at) * c->parts + part)
                  : none;
    const int64_t index = (int64_t)number_bits(
        has_index ? take_result(c->indices, indices->dtype, indices->offset + at) : none);
    const bool right = (!c->values || reference_accepts(answer, values->dtype, value)) &&
                       (!has_index || index == answer->index);
    if (right || !first_to_fail(c))
        return;
    const number_t wanted = {ldexp(answer->value.high, answer->exponent),
                             answer->exponent ? 0 : answer->value.low};
    trial_fail(c->error, TRIAL_MISMATCH,
               "%s%s of slice %" PRId64 ", rank %" PRId64 ", is %s at index %" PRId64
               "; the reference has %s (within %.3g) at index %" PRId64,
               part ? "the imaginary part of " : "", foldcl_op_name(c->output->op), slice, rank,
               digits_of(value).text, index, digits_of(wanted).text,
               ldexp(answer->tolerance, answer->exponent) + answer->flushed, answer->index);
}

/* Slices are numbered as their results lie, row-major. Also gives where that is,
 * and the stride between top-k's ranks. The slice is of `worked_out`, which is row-major, or if
 * that is NULL of the input. */
static slice_t slice_of(const check_t *c, const void *worked_out, int64_t number, int64_t *at,
                        int64_t *rank_stride)
{
    const trial_run *run = c->run;
    const trial_t *trial = &run->trial;
    slice_t s;
    s.data = worked_out ? worked_out : run->input->host;
    s.dtype = c->element;
    s.offset = worked_out ? 0 : run->reduction.input.offset;
    s.length = s.shape[0] = 1;
    s.strides[0] = s.rank = 0;
    for (int axis = 0; axis < trial->rank; axis++)
        s.rank += trial_reduces(trial, axis);
    *at = 0;
    int64_t dense = 1;
    for (int axis = trial->rank - 1, slice_axis = s.rank; axis >= 0;
         dense *= trial->shape[axis--]) {
        const bool reduced = trial_reduces(trial, axis);
        const int64_t stride = worked_out ? dense : trial->strides[axis];
        const int64_t count = !reduced ? trial->shape[axis] : trial->lengths ? trial->segments : 1;
        int64_t begin = number % count, end = trial->shape[axis];
        *at += begin * run->tensor.by_axis[axis];
        number /= count;
        if (reduced && trial->lengths) {
            end = (int64_t)number_get(run->offsets.host, run->offsets.dtype, begin + 1);
            begin = (int64_t)number_get(run->offsets.host, run->offsets.dtype, begin);
        }
        s.offset += begin * stride;
        if (reduced) {
            s.length *= s.shape[--slice_axis] = end - begin;
            s.strides[slice_axis] = stride;
            *rank_stride = run->tensor.by_axis[axis];
        }
    }
    s.rank += s.rank == 0;
    return s;
}

/* Gives a complex maxabs the index that it has, if that is as good. */
static void allow_near_tie(const check_t *c, const sifted_t *sifted, int64_t at, answer_t *answer)
{
    const foldcl_tensor *indices = &c->output->indices;
    const int64_t got = (int64_t)number_get(c->indices, indices->dtype, indices->offset + at);
    for (int64_t i = 0; i < sifted->slice.length; i++)
        if (sifted->indices[i] == got && reference_may_pick(&sifted->slice, answer, i))
            answer->index = i;
}

/* Fills in each rank's answer, and after those the imaginary part of any. False if memory ran out.
 */
static bool find_answers(const check_t *c, int64_t number, int64_t *at, int64_t *rank_stride,
                         answer_t *answers)
{
    const int64_t k = c->output->k, ranks = k ? k : 1;
    sifted_t sifted = {slice_of(c, c->mapped, number, at, rank_stride)};
    if (c->mask || c->output->last_index || is_complex(c->element)) {
        const slice_t whole = sifted.slice, mask = slice_of(c, c->mask, number, at, rank_stride);
        if (!sift(&whole, c->mask ? &mask : NULL, c->output, &sifted))
            return false;
    }
    if (k)
        reference_topk(&sifted.slice, c->output, answers);
    else if (!is_complex(c->element))
        answers[0] = reference_reduce(&sifted.slice, c->output);
    answers[ranks] = (answer_t){.index = 0};
    if (is_complex(c->element)) {
        reference_complex(&sifted.slice, c->output, sifted.room, answers);
        if (c->indices && sifted.indices)
            allow_near_tie(c, &sifted, *at, answers);
    }
    for (answer_t *a = answers; sifted.indices && c->indices && a < answers + ranks; a++)
        a->index = a->index < 0 ? -1 : sifted.indices[a->index];
    free(sifted.indices);
    return true;
}

static void check_slice(check_t *c, int64_t number, answer_t *answers)
{
    const int64_t ranks = c->output->k ? c->output->k : 1;
    int64_t at = 0, rank_stride = 0;
    if (!answers || !find_answers(c, number, &at, &rank_stride, answers)) {
        if (first_to_fail(c))
            trial_fail(c->error, FOLDCL_ERROR_MEMORY, "no host memory for the reference");
        return;
    }
    if (answers[0].unknown && first_to_fail(c))
        trial_fail(c->error, TRIAL_MISMATCH, "the reference does not know the operator %s",
                   foldcl_op_name(c->output->op));
    const int doubled = c->output->map != NULL;
    for (answer_t *answer = answers; answer <= answers + ranks; answer++) {
        answer->flushed = answer->tolerance > 0 ? ldexp(c->flushed, doubled) : 0;
        answer->exponent += doubled;
        answer->bits <<= doubled;
    }
    for (int64_t rank = 0; rank < ranks; rank++)
        for (int part = 0; part < c->parts; part++)
            check_answer(c, &answers[part ? ranks : rank], number, rank, at + rank * rank_stride,
                         part);
}

static void check_range(void *user, int64_t begin, int64_t end)
{
    check_t *c = user;
    answer_t *answers = calloc((size_t)(2 * c->output->k + 2), sizeof *answers);
    for (int64_t i = begin; i < end && !atomic_load(&c->failed); i++)
        check_slice(c, c->checked == c->slices ? i : i * (c->slices - 1) / (c->checked - 1),
                    answers);
    free(answers);
}

static foldcl_status fetch(const trial_run *run, const foldcl_tensor *tensor, unsigned char **copy,
                           foldcl_error *error)
{
    const size_t bytes = (size_t)run->tensor.count * foldcl_dtype_size(tensor->dtype);
    if (!bytes)
        return FOLDCL_OK;
    if (!(*copy = malloc(bytes)))
        return trial_fail(error, FOLDCL_ERROR_MEMORY, "no host memory for the results");
    if (tensor->data) {
        memcpy(*copy, tensor->data, bytes);
        return FOLDCL_OK;
    }
    return trial_check_cl(clEnqueueReadBuffer(foldcl_context_queue(run->context), tensor->buffer,
                                              CL_TRUE, 0, bytes, *copy, 0, NULL, NULL),
                          "reading the results", error);
}

static bool is_all_poison(const trial_run *run, const foldcl_tensor *tensor,
                          const unsigned char *copy)
{
    const size_t bytes = (size_t)run->tensor.count * foldcl_dtype_size(tensor->dtype);
    return !copy || (copy[0] == POISON && memcmp(copy, copy + 1, bytes - 1) == 0);
}

static double flushed_by(const trial_run *run, foldcl_dtype element)
{
    const bool wide = part_of(element) == FOLDCL_F64;
    cl_device_fp_config config = CL_FP_DENORM;
    clGetDeviceInfo(foldcl_context_device(run->context),
                    wide ? CL_DEVICE_DOUBLE_FP_CONFIG : CL_DEVICE_SINGLE_FP_CONFIG, sizeof config,
                    &config, NULL);
    return config & CL_FP_DENORM ? 0 : 4 * (wide ? DBL_MIN : (double)FLT_MIN);
}

static foldcl_status verify_output(const trial_run *run, const void *mapped, const void *mask,
                                   int number, int64_t most_slices, foldcl_error *error)
{
    const foldcl_output *output = &run->outputs[number];
    check_t c = {run,
                 mapped,
                 mask,
                 {*output},
                 trial_element(&run->trial, number),
                 parts_of(output->values.dtype),
                 .slices = trial_slices(&run->trial),
                 .error = error};
    c.output->op = run->trial.outputs[number].op;
    c.output->values.dtype = part_of(output->values.dtype);
    c.flushed = flushed_by(run, c.element);
    most_slices = most_slices == 1 ? 2 : most_slices;
    c.checked = most_slices && most_slices < c.slices ? most_slices : c.slices;
    foldcl_status status = fetch(run, &output->values, &c.values, error);
    if (status == FOLDCL_OK)
        status = fetch(run, &output->indices, &c.indices, error);
    if (status == FOLDCL_OK) {
        parallel_for(c.checked,
                     c.checked * (1 + trial_slice_length(&run->trial) / (run->trial.segments + 1)),
                     check_range, &c);
        status = atomic_load(&c.failed) ? error->status : FOLDCL_OK;
    }
    if (status == FOLDCL_OK && c.checked == c.slices &&
        !(is_all_poison(run, &output->values, c.values) &&
          is_all_poison(run, &output->indices, c.indices)))
        status = trial_fail(error, TRIAL_MISMATCH, "%s wrote outside its results",
                            foldcl_op_name(c.output->op));
    free(c.values);
    free(c.indices);
    return status;
}

static foldcl_status check_type(const foldcl_tensor *tensor, foldcl_error *error)
{
    if (tensor->dtype == FOLDCL_DTYPE_NONE || number_knows(tensor->dtype))
        return FOLDCL_OK;
    return trial_fail(error, TRIAL_MISMATCH, "the reference does not know the type %s",
                      foldcl_dtype_name(tensor->dtype));
}

static foldcl_status check_types(const foldcl_reduction *reduction, foldcl_error *error)
{
    for (int i = 0; i < reduction->map_input_count; i++)
        TRIAL_TRY(check_type(&reduction->map_inputs[i], error));
    for (int i = 0; i < reduction->output_count; i++)
        TRIAL_TRY(check_type(&reduction->outputs[i].values, error));
    return check_type(&reduction->input, error);
}

foldcl_status trial_verify(trial_run *run, int64_t most_slices, foldcl_error *error)
{
    TRIAL_TRY(check_types(&run->reduction, error));
    const trial_t *trial = &run->trial;
    void *mask = trial->where ? trial_masked(run) : NULL, *mapped = NULL;
    foldcl_status status = FOLDCL_OK;
    for (int i = 0; status == FOLDCL_OK && i < trial->output_count; i++) {
        const trial_map map = trial_map_of(trial, i);
        if (i == 0 || map != trial_map_of(trial, i - 1)) {
            free(mapped);
            mapped = map ? trial_mapped(run, i) : NULL;
        }
        status = (map && !mapped) || (trial->where && !mask)
                     ? trial_fail(error, FOLDCL_ERROR_MEMORY, "no host memory for the map's values")
                     : verify_output(run, mapped, mask, i, most_slices, error);
    }
    free(mapped);
    free(mask);
    return status;
}
