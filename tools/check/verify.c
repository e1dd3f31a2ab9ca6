#include "verify.h"

#include "answers.h"
#include "parallel.h"
#include "partition.h"
#include "prefixes.h"
#include "trial_error.h"
#include "trial_maps.h"
#include "verify_apply.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    question_t q;          /* whose indices are poisoned again as they are checked, */
    unsigned char *values; /* and so is this copy */
    int parts;             /* of each value */
    int64_t slices, checked;
    double flushed; /* the error that a device with no denormals may add */
    atomic_bool failed;
    foldcl_error *error;
    const void *binned; /* the values of a histogram's map, or NULL */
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
    const foldcl_tensor *values = &c->q.output->values, *indices = &c->q.output->indices;
    const number_t none = {0};
    const bool has_index = c->q.indices && part == 0;
    const number_t value =
        c->values ? take_result(c->values, values->dtype, (values->offset + at) * c->parts + part)
                  : none;
    const int64_t index = (int64_t)number_bits(
        has_index ? take_result(c->q.indices, indices->dtype, indices->offset + at) : none);
    const bool right = (!c->values || reference_accepts(answer, values->dtype, value)) &&
                       (!has_index || index == answer->index);
    if (right || !first_to_fail(c))
        return;
    const number_t wanted = {ldexp(answer->value.high, answer->exponent),
                             answer->exponent ? 0 : answer->value.low};
    trial_fail(c->error, TRIAL_MISMATCH,
               "%s%s of slice %" PRId64 ", %s %" PRId64 ", is %s at index %" PRId64
               "; the reference has %s (within %.3g) at index %" PRId64,
               part ? "the imaginary part of " : "", foldcl_op_name(c->q.output->op), slice,
               c->q.run->trial.scan.is_set ? "position" : "rank", rank, digits_of(value).text,
               index, digits_of(wanted).text,
               ldexp(answer->tolerance, answer->exponent) + answer->flushed, answer->index);
}

static void run_out_of_memory(check_t *c)
{
    if (first_to_fail(c))
        trial_fail(c->error, FOLDCL_ERROR_MEMORY, "no host memory for the reference");
}

static answer_t *new_answers(check_t *c)
{
    answer_t *answers = calloc((size_t)(2 * c->q.ranks), sizeof *answers);
    if (!answers)
        run_out_of_memory(c);
    return answers;
}

/* Messages count the ranks from `first`. */
static void check_answers(check_t *c, int64_t number, int64_t first, int64_t at, answer_t *answers)
{
    const int64_t ranks = c->q.ranks, rank_stride = c->q.layout->rank_stride;
    if (answers[0].unknown && first_to_fail(c))
        trial_fail(c->error, TRIAL_MISMATCH, "the reference does not know the operator %s",
                   foldcl_op_name(c->q.output->op));
    const int doubled = c->q.output->map != NULL;
    for (answer_t *answer = answers; answer <= answers + ranks; answer++) {
        answer->flushed =
            answer->tolerance > 0 || answer->may_flush ? c->flushed * (1 + doubled) : 0;
        answer->exponent += doubled;
        answer->bits <<= doubled;
    }
    for (int64_t rank = 0; rank < ranks; rank++)
        for (int part = 0; part < c->parts; part++)
            check_answer(c, &answers[part ? ranks : rank], number, first + rank,
                         at + rank * rank_stride, part);
}

typedef struct {
    check_t *c;
    int64_t slice;
    partition_t partition;
} binned_slice_t;

/* Messages number each bin as a slice. */
static void check_bins(void *user, int64_t begin, int64_t end)
{
    const binned_slice_t *s = user;
    check_t *c = s->c;
    const int64_t *starts = s->partition.starts, *members = s->partition.members;
    answer_t *answers = new_answers(c);
    for (int64_t bin = begin, at = 0; answers && bin < end && !atomic_load(&c->failed); bin++) {
        const int64_t size = starts[bin + 1] - starts[bin];
        const members_t some = {members ? members + starts[bin] : NULL, members ? size : 0};
        if (!find_answers_among(&c->q, s->slice, &some, bin * c->q.layout->bin_stride, &at,
                                answers)) {
            run_out_of_memory(c);
            break;
        }
        if (!members) {
            answers->bits = (uint64_t)size;
            answers->value = number_of_bits(answers->bits, true);
        }
        check_answers(c, s->slice * c->q.run->bins.count + bin, 0, at, answers);
    }
    free(answers);
}

/* A plain count needs no list of the members, which would be many times as large as bytes are. */
static void check_binned_slice(check_t *c, int64_t number)
{
    const bool only_sizes = c->q.output->op == FOLDCL_SIZE && !c->q.output->skip_nan && !c->q.mask;
    binned_slice_t s = {c, number};
    if (partition_open(&c->q, c->binned, number, only_sizes, &s.partition))
        parallel_for(c->q.run->bins.count,
                     c->checked < 4 ? trial_slice_length(&c->q.run->trial) : 0, check_bins, &s);
    else
        run_out_of_memory(c);
    partition_close(&s.partition);
}

/* Poisons a result again. False if it is too wide to have been poison by chance, and was never
 * written. */
static bool was_written(unsigned char *copy, const foldcl_tensor *tensor, int64_t at, size_t size)
{
    unsigned char *result = copy + (size_t)(tensor->offset + at) * size;
    const bool is_poison =
        size >= 4 && result[0] == POISON && memcmp(result, result + 1, size - 1) == 0;
    memset(result, POISON, size);
    return !is_poison;
}

static bool check_prefix(void *user, int64_t slice, int64_t position, int64_t at, answer_t *answers)
{
    check_t *c = user;
    const foldcl_tensor *values = &c->q.output->values, *indices = &c->q.output->indices;
    if (answers)
        check_answers(c, slice, position, at, answers);
    const bool is_missing =
        !answers &&
        ((c->values && !was_written(c->values, values, at,
                                    (size_t)c->parts * foldcl_dtype_size(values->dtype))) ||
         (c->q.indices &&
          !was_written(c->q.indices, indices, at, foldcl_dtype_size(indices->dtype))));
    if (is_missing && first_to_fail(c))
        trial_fail(c->error, TRIAL_MISMATCH,
                   "%s of slice %" PRId64 " has no result at position %" PRId64,
                   foldcl_op_name(c->q.output->op), slice, position);
    return !atomic_load_explicit(&c->failed, memory_order_relaxed);
}

static void check_scanned_slice(check_t *c, int64_t number)
{
    if (!answer_prefixes(&c->q, number, check_prefix, c))
        run_out_of_memory(c);
}

static void check_range(void *user, int64_t begin, int64_t end)
{
    check_t *c = user;
    answer_t *answers = new_answers(c);
    for (int64_t i = begin, at = 0; answers && i < end && !atomic_load(&c->failed); i++) {
        const int64_t number = c->checked == c->slices ? i : i * (c->slices - 1) / (c->checked - 1);
        if (c->q.run->trial.bins.grouping)
            check_binned_slice(c, number);
        else if (c->q.run->trial.scan.is_set)
            check_scanned_slice(c, number);
        else if (find_answers(&c->q, number, &at, answers))
            check_answers(c, number, 0, at, answers);
        else
            run_out_of_memory(c);
    }
    free(answers);
}

static bool is_all_poison(int64_t count, const foldcl_tensor *tensor, const unsigned char *copy)
{
    const size_t bytes = (size_t)count * foldcl_dtype_size(tensor->dtype);
    return !copy || (copy[0] == POISON && memcmp(copy, copy + 1, bytes - 1) == 0);
}

/* In place, the gaps between results hold the input. This poisons what still does. */
static void poison_input(const trial_run *run, unsigned char *copy)
{
    const unsigned char *input = run->input->host;
    for (size_t i = 0; i < (size_t)trial_span(&run->trial) * foldcl_dtype_size(run->trial.dtype);
         i++)
        copy[i] = copy[i] == input[i] ? POISON : copy[i];
}

static foldcl_status verify_output(const trial_run *run, const void *mapped, const void *mask,
                                   const void *binned, int number, int64_t most_slices,
                                   foldcl_error *error)
{
    const foldcl_output *output = &run->outputs[number];
    check_t c = {question_about(run, number, mapped, mask), .parts = parts_of(output->values.dtype),
                 .slices = trial_slices(&run->trial), .error = error, .binned = binned};
    const int64_t count = c.q.layout->count;
    c.flushed = flushed_by(run, c.q.element);
    most_slices = most_slices == 1 ? 2 : most_slices;
    c.checked = most_slices && most_slices < c.slices ? most_slices : c.slices;
    foldcl_status status = trial_fetch(run->context, &output->values, count, &c.values, error);
    if (status == FOLDCL_OK)
        status = trial_fetch(run->context, &output->indices, count, &c.q.indices, error);
    if (status == FOLDCL_OK) {
        parallel_for(c.checked,
                     c.checked * (1 + trial_slice_length(&run->trial) / (run->trial.segments + 1)),
                     check_range, &c);
        status = atomic_load(&c.failed) ? error->status : FOLDCL_OK;
    }
    if (status == FOLDCL_OK && c.values && run->trial.scan.in_place && number == 0)
        poison_input(run, c.values);
    if (status == FOLDCL_OK && c.checked == c.slices &&
        !(is_all_poison(count, &output->values, c.values) &&
          is_all_poison(count, &output->indices, c.q.indices)))
        status = trial_fail(error, TRIAL_MISMATCH, "%s wrote outside its results",
                            foldcl_op_name(c.q.output->op));
    free(c.values);
    free(c.q.indices);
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
    if (reduction->apply)
        TRIAL_TRY(check_type(&reduction->apply->result, error));
    return check_type(&reduction->input, error);
}

foldcl_status trial_verify(trial_run *run, int64_t most_slices, foldcl_error *error)
{
    TRIAL_TRY(check_types(&run->reduction, error));
    const trial_t *trial = &run->trial;
    void *mask = trial->where ? trial_masked(run) : NULL, *mapped = NULL;
    const bool maps_bins = trial->map && trial->bins.grouping >= HISTOGRAM_EQUAL;
    void *binned = maps_bins ? trial_mapped(run, trial->map) : NULL;
    foldcl_status status = FOLDCL_OK;
    for (int i = 0; status == FOLDCL_OK && i < trial->output_count; i++) {
        const trial_map map = trial_map_of(trial, i);
        if (i == 0 || map != trial_map_of(trial, i - 1)) {
            free(mapped);
            mapped = map ? trial_mapped(run, map) : NULL;
        }
        status = (map && !mapped) || (trial->where && !mask) || (maps_bins && !binned)
                     ? trial_fail(error, FOLDCL_ERROR_MEMORY, "no host memory for the map's values")
                     : verify_output(run, mapped, mask, binned, i, most_slices, error);
    }
    free(mapped);
    free(binned);
    if (status == FOLDCL_OK && trial_applies(trial))
        status = trial->where && !mask
                     ? trial_fail(error, FOLDCL_ERROR_MEMORY, "no host memory for the mask")
                     : verify_apply(run, mask, most_slices, error);
    free(mask);
    return status;
}
