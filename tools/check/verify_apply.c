#include "verify_apply.h"

#include "answers.h"
#include "parallel.h"
#include "reference_forms.h"
#include "trial_apply.h"
#include "trial_error.h"
#include "trial_maps.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const trial_run *run;
    const void *mask;
    void *mapped[2];       /* for the first output and the last, or NULL */
    unsigned char *result; /* a copy, in which each element gets back what it held, once checked */
    int64_t dense[FOLDCL_MAX_RANK]; /* the strides of the mask and of mapped values */
    int64_t slices, checked;
    double flushed;
    atomic_bool failed;
    foldcl_error *error;
} check_t;

/* An element, in the part of the input from `begin` to before `end` on each axis. */
typedef struct {
    int64_t at[FOLDCL_MAX_RANK], begin[FOLDCL_MAX_RANK], end[FOLDCL_MAX_RANK];
    int rank;
    int segmented; /* the axis, or -1 */
    int64_t segment, count;
} walk_t;

static void restart(walk_t *w)
{
    w->count = 1;
    for (int axis = 0; axis < w->rank; axis++) {
        w->at[axis] = w->begin[axis];
        w->count *= w->end[axis] - w->begin[axis];
    }
}

static void step(walk_t *w)
{
    for (int axis = w->rank - 1; axis >= 0 && ++w->at[axis] == w->end[axis]; axis--)
        w->at[axis] = w->begin[axis];
}

static int64_t offset_at(const walk_t *w, const int64_t *strides)
{
    int64_t offset = 0;
    for (int axis = 0; axis < w->rank; axis++)
        offset += w->at[axis] * strides[axis];
    return offset;
}

/* Slices are numbered as in find_answers. */
static void find_slice(const trial_run *run, int64_t number, walk_t *w)
{
    const trial_t *trial = &run->trial;
    w->rank = trial->rank;
    w->segmented = -1;
    for (int axis = trial->rank - 1; axis >= 0; axis--) {
        const bool reduced = trial_reduces(trial, axis);
        const int64_t count = !reduced ? trial->shape[axis] : trial->lengths ? trial->segments : 1;
        w->begin[axis] = number % count;
        w->end[axis] = reduced ? trial->shape[axis] : w->begin[axis] + 1;
        number /= count;
        if (reduced && trial->lengths) {
            w->segmented = axis;
            w->segment = w->begin[axis];
            w->begin[axis] = (int64_t)number_get(run->offsets.host, run->offsets.dtype, w->segment);
            w->end[axis] =
                (int64_t)number_get(run->offsets.host, run->offsets.dtype, w->segment + 1);
        }
    }
    restart(w);
}

static double input_at(const trial_run *run, const walk_t *w)
{
    return number_get(run->input->host, run->trial.dtype,
                      run->reduction.input.offset + offset_at(w, run->trial.strides));
}

/* What a form takes in. A device with no f64 rounds integers to f32. */
static double value_at(const check_t *c, const walk_t *w)
{
    const foldcl_dtype element = trial_element(&c->run->trial, 0);
    const double x = c->mapped[0] ? number_get(c->mapped[0], element, offset_at(w, c->dense))
                                  : input_at(c->run, w);
    return c->run->fp64 ? x : (float)x;
}

static bool is_chosen(const check_t *c, const walk_t *w)
{
    return !c->mask || ((const unsigned char *)c->mask)[offset_at(w, c->dense)];
}

static double operand_at(const trial_run *run, int number, const walk_t *w, double otherwise)
{
    const foldcl_tensor *tensor = &run->map_inputs[number];
    return !tensor->dtype
               ? otherwise
               : number_get(run->operands[number].host, tensor->dtype,
                            tensor->offset + offset_at(w, run->operand_layouts[number].by_axis));
}

static void check_element(check_t *c, const walk_t *w, int64_t slice, const answer_t *answer)
{
    const trial_run *run = c->run;
    const foldcl_dtype dtype = run->apply.result.dtype;
    const int64_t at = run->apply.result.offset + offset_at(w, run->applied.by_axis);
    const number_t got =
        number_get_exactly(c->result, dtype == FOLDCL_BOOL ? FOLDCL_U8 : dtype, at);
    const size_t size = foldcl_dtype_size(dtype), start = (size_t)at * size;
    if (run->trial.apply.in_place)
        memcpy(c->result + start, (const char *)run->input->host + start, size);
    else
        memset(c->result + start, POISON, size);
    if (answer && !reference_accepts(answer, dtype, got) && !atomic_exchange(&c->failed, true))
        trial_fail(c->error, TRIAL_MISMATCH,
                   "the result for element %" PRId64 ", in slice %" PRId64
                   ", is %.17g; the reference has %.17g (within %.3g)",
                   offset_at(w, c->dense), slice, got.high, answer->value.high, answer->tolerance);
}

static bool check_form(check_t *c, walk_t *w, int64_t slice)
{
    const trial_run *run = c->run;
    const trial_apply *apply = &run->trial.apply;
    double *taking_part = malloc((size_t)w->count * sizeof(double) + 1);
    if (!taking_part)
        return false;
    int64_t count = 0;
    for (int64_t i = 0; i < w->count; i++, step(w))
        if (is_chosen(c, w) && !(apply->skip_nan && isnan(value_at(c, w))))
            taking_part[count++] = value_at(c, w);
    const bool wide =
        trial_element(&run->trial, 0) == FOLDCL_F64 || run->apply.result.dtype == FOLDCL_F64;
    form_terms terms = {apply->form, apply->eps, wide, c->flushed};
    reference_measure(taking_part, count, &terms);
    free(taking_part);
    for (int64_t i = 0; i < w->count; i++, step(w)) {
        const answer_t answer =
            is_chosen(c, w)
                ? reference_form(&terms, value_at(c, w), operand_at(run, OPERAND_WEIGHT, w, 1),
                                 operand_at(run, OPERAND_BIAS, w, 0))
                : reference_left_out(apply->form);
        check_element(c, w, slice, &answer);
    }
    return true;
}

/* The least and the greatest that `then` may read as the value of the first output, or of the last.
 */
static bool find_fed(const check_t *c, bool last, int64_t slice, float bounds[2])
{
    const int output = last ? c->run->trial.output_count - 1 : 0;
    question_t q = question_about(c->run, output, c->mapped[last], c->mask);
    q.output->values.dtype = q.output->values.dtype ? q.output->values.dtype : FOLDCL_F32;
    answer_t answers[2];
    int64_t at = 0;
    if (!find_answers(&q, slice, &at, answers))
        return false;
    const answer_t *a = answers;
    const bool is_index = q.output->op == FOLDCL_ARGMIN || q.output->op == FOLDCL_ARGMAX;
    const bool is_own = q.output->own && c->run->outputs[output].values.dtype;
    const double slack = isfinite(a->value.high) ? a->tolerance : 0;
    for (int side = 0; side < 2; side++)
        bounds[side] = is_index && !is_own ? (float)a->index
                                           : (float)ldexp(a->value.high + (side ? slack : -slack),
                                                          a->exponent + (q.output->map != NULL));
    return true;
}

/* The expressions rise or fall with each value, so the corners of their bounds give its bounds.
 * False if the reference leaves the result open, as when it divides by about 0. */
static bool bound_then(const check_t *c, const walk_t *w, float fed[2][2], answer_t *answer)
{
    const trial_then then = c->run->trial.apply.then;
    const float x = (float)input_at(c->run, w), *divisor = fed[then == THEN_STANDARDISE];
    double least = INFINITY, most = -INFINITY;
    int nans = 0;
    for (int corner = 0; corner < 4; corner++) {
        const float y = trial_evaluate_then(then, x, fed[0][corner % 2], fed[1][corner / 2],
                                            w->at[w->rank - 1]);
        nans += isnan(y) != 0;
        least = fmin(least, y);
        most = fmax(most, y);
    }
    const double middle = nans ? NAN : least == most ? least : least / 2 + most / 2;
    /* OpenCL lets a division be 2.5 units in the last place out. */
    const double division = then == THEN_OFFSET ? 0 : 0x1p-21 * fabs(middle) + 448 * c->flushed;
    *answer = (answer_t){{middle}, most / 2 - least / 2 + division};
    const bool may_be_zero =
        then != THEN_OFFSET && divisor[0] < divisor[1] && divisor[0] * divisor[1] <= 0;
    return nans == 4 || (!nans && !may_be_zero && (least == most || isfinite(most - least)));
}

static bool check_then(check_t *c, walk_t *w, int64_t slice)
{
    float fed[2][2];
    if (!find_fed(c, false, slice, fed[0]) || !find_fed(c, true, slice, fed[1]))
        return false;
    for (int64_t i = 0; i < w->count; i++, step(w)) {
        answer_t answer;
        check_element(c, w, slice, bound_then(c, w, fed, &answer) ? &answer : NULL);
    }
    return true;
}

/* The first segment answers for the elements before it, and the last for those after. */
static void check_margins(check_t *c, const walk_t *segment, int64_t slice)
{
    const trial_t *trial = &c->run->trial;
    const answer_t nothing = reference_left_out(trial->apply.form);
    const int axis = segment->segmented;
    for (int after = 0; axis >= 0 && after < 2; after++) {
        walk_t w = *segment;
        w.begin[axis] = after ? segment->end[axis] : 0;
        w.end[axis] = after ? trial->shape[axis] : segment->begin[axis];
        restart(&w);
        for (int64_t i = 0; w.segment == (after ? trial->segments - 1 : 0) && i < w.count;
             i++, step(&w))
            check_element(c, &w, slice, &nothing);
    }
}

static void check_range(void *user, int64_t begin, int64_t end)
{
    check_t *c = user;
    for (int64_t i = begin; i < end && !atomic_load(&c->failed); i++) {
        const int64_t slice = c->checked == c->slices ? i : i * (c->slices - 1) / (c->checked - 1);
        walk_t w;
        find_slice(c->run, slice, &w);
        const bool done = (c->run->trial.apply.form ? check_form : check_then)(c, &w, slice);
        if (!done && !atomic_exchange(&c->failed, true))
            trial_fail(c->error, FOLDCL_ERROR_MEMORY, "no host memory for the reference");
        check_margins(c, &w, slice);
    }
}

static bool is_as_before(const check_t *c)
{
    const trial_run *run = c->run;
    const size_t bytes = (size_t)run->applied.count * foldcl_dtype_size(run->apply.result.dtype);
    if (run->trial.apply.in_place)
        return memcmp(c->result, run->input->host, bytes) == 0;
    return c->result[0] == POISON && memcmp(c->result, c->result + 1, bytes - 1) == 0;
}

static foldcl_status check_all(check_t *c)
{
    const trial_run *run = c->run;
    const trial_t *trial = &run->trial;
    for (int last = 0; last <= (trial->apply.then != THEN_NONE); last++) {
        const int output = last ? trial->output_count - 1 : 0;
        if (trial_map_of(trial, output) &&
            !(c->mapped[last] = trial_mapped(run, trial_map_of(&run->trial, output))))
            return trial_fail(c->error, FOLDCL_ERROR_MEMORY, "no host memory for the map's values");
    }
    TRIAL_TRY(
        trial_fetch(run->context, &run->apply.result, run->applied.count, &c->result, c->error));
    parallel_for(c->checked, c->checked * (1 + trial_slice_length(trial) / (trial->segments + 1)),
                 check_range, c);
    if (atomic_load(&c->failed))
        return c->error->status;
    return c->checked < c->slices || !c->result || is_as_before(c)
               ? FOLDCL_OK
               : trial_fail(c->error, TRIAL_MISMATCH, "the apply wrote outside its result");
}

foldcl_status verify_apply(const trial_run *run, const void *mask, int64_t most_slices,
                           foldcl_error *error)
{
    const trial_t *trial = &run->trial;
    check_t c = {run, mask, .slices = trial_slices(trial),
                 .flushed = flushed_by(run, trial_element(trial, 0)), .error = error};
    int64_t unused = 0;
    trial_lay_out(trial->rank, trial->shape, RESULTS_DENSE, c.dense, &unused);
    most_slices = most_slices == 1 ? 2 : most_slices;
    c.checked = most_slices && most_slices < c.slices ? most_slices : c.slices;
    const foldcl_status status = check_all(&c);
    free(c.mapped[0]);
    free(c.mapped[1]);
    free(c.result);
    return status;
}
