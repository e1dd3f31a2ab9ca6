/* Compares a trial's results with the reference. */
#include "parallel.h"
#include "reference.h"
#include "trial.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const trial_run *run;
    const foldcl_output *output;
    unsigned char *values, *indices; /* copies, poisoned again as they are checked */
    int64_t slices, checked;
    atomic_bool failed;
    foldcl_error *error;
} check_t;

static bool first_to_fail(check_t *c)
{
    return !atomic_exchange(&c->failed, true);
}

static long double take_result(unsigned char *data, foldcl_dtype dtype, int64_t at)
{
    /* A bool result must be exactly 0 or 1. */
    const long double value = number_get(data, dtype == FOLDCL_BOOL ? FOLDCL_U8 : dtype, at);
    const size_t size = foldcl_dtype_size(dtype);
    memset(data + (size_t)at * size, POISON, size);
    return value;
}

static void check_answer(check_t *c, const answer_t *answer, int64_t slice, int64_t rank,
                         int64_t at)
{
    const foldcl_tensor *values = &c->output->values, *indices = &c->output->indices;
    const long double value =
        c->values ? take_result(c->values, values->dtype, values->offset + at) : 0;
    const long double index =
        c->indices ? take_result(c->indices, indices->dtype, indices->offset + at) : 0;
    if (((c->values && !reference_accepts(answer, values->dtype, value)) ||
         (c->indices && index != (long double)answer->index)) &&
        first_to_fail(c))
        trial_fail(c->error, TRIAL_MISMATCH,
                   "%s of slice %" PRId64 ", rank %" PRId64 ", is %.17Lg at index %.0Lf; the "
                   "reference has %.17Lg (within %.3Lg) at index %" PRId64,
                   foldcl_op_name(c->output->op), slice, rank, value, index, answer->value,
                   answer->tolerance, answer->index);
}

/* Also gives the stride between top-k's ranks. */
static slice_t slice_of(const trial_run *run, int64_t *rank_stride)
{
    const trial_t *trial = &run->trial;
    slice_t s = {run->input->host, trial->dtype, .shape = {1}, .length = trial_slice_length(trial)};
    for (int axis = 0; axis < trial->rank; axis++) {
        if (!trial_reduces(trial, axis))
            continue;
        s.shape[s.rank] = trial->shape[axis];
        s.strides[s.rank++] = trial->strides[axis];
        *rank_stride = run->tensor.by_axis[axis];
    }
    s.rank += s.rank == 0;
    return s;
}

static void check_range(void *user, int64_t begin, int64_t end)
{
    check_t *c = user;
    const trial_t *trial = &c->run->trial;
    const int64_t k = c->output->k;
    int64_t rank_stride = 0;
    slice_t slice = slice_of(c->run, &rank_stride);
    answer_t *answers = begin < end ? malloc((size_t)(2 * k + 1) * sizeof *answers) : NULL;
    if (!answers && begin < end && first_to_fail(c))
        trial_fail(c->error, FOLDCL_ERROR_MEMORY, "no host memory for the reference");

    for (int64_t i = begin; answers && i < end && !atomic_load(&c->failed); i++) {
        const int64_t number = c->checked == c->slices ? i : i * (c->slices - 1) / (c->checked - 1);
        int64_t at = 0, rest = number;
        slice.offset = c->run->reduction.input.offset;
        for (int axis = trial->rank - 1; axis >= 0; axis--) {
            if (trial_reduces(trial, axis))
                continue;
            slice.offset += rest % trial->shape[axis] * trial->strides[axis];
            at += rest % trial->shape[axis] * c->run->tensor.by_axis[axis];
            rest /= trial->shape[axis];
        }
        if (k)
            reference_topk(&slice, c->output, answers);
        else
            answers[0] = reference_reduce(&slice, c->output);
        for (int64_t rank = 0; rank < (k ? k : 1); rank++)
            check_answer(c, &answers[rank], number, rank, at + rank * rank_stride);
    }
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

static foldcl_status verify_output(const trial_run *run, const foldcl_output *output,
                                   int64_t most_slices, foldcl_error *error)
{
    check_t c = {run, output, .slices = trial_slices(&run->trial), .error = error};
    most_slices = most_slices == 1 ? 2 : most_slices;
    c.checked = most_slices && most_slices < c.slices ? most_slices : c.slices;
    foldcl_status status = fetch(run, &output->values, &c.values, error);
    if (status == FOLDCL_OK)
        status = fetch(run, &output->indices, &c.indices, error);
    if (status == FOLDCL_OK) {
        parallel_for(c.checked, c.checked * trial_slice_length(&run->trial), check_range, &c);
        status = atomic_load(&c.failed) ? error->status : FOLDCL_OK;
    }
    if (status == FOLDCL_OK && c.checked == c.slices &&
        !(is_all_poison(run, &output->values, c.values) &&
          is_all_poison(run, &output->indices, c.indices)))
        status = trial_fail(error, TRIAL_MISMATCH, "%s wrote outside its results",
                            foldcl_op_name(output->op));
    free(c.values);
    free(c.indices);
    return status;
}

foldcl_status trial_verify(trial_run *run, int64_t most_slices, foldcl_error *error)
{
    foldcl_status status = FOLDCL_OK;
    for (int i = 0; status == FOLDCL_OK && i < run->trial.output_count; i++)
        status = verify_output(run, &run->outputs[i], most_slices, error);
    return status;
}
