#include "prefixes.h"

#include <math.h>
#include <stdlib.h>

#define DENSE_PREFIXES 48

typedef struct {
    const question_t *q;
    int64_t number;
    prefix_check check;
    void *user;
    slice_t slice, mask;
    int64_t at, stride; /* of its results */
    answer_t start[2];  /* for a prefix of no elements */
} span_t;

/* The element that a scan takes in after `step` others. */
static int64_t position_of(const span_t *s, int64_t step)
{
    return s->q->run->trial.scan.reverse ? s->slice.length - 1 - step : step;
}

/* An exclusive scan keeps its start until an element takes part. The check may change its answers,
 * so it gets a copy. */
static bool hand_over(const span_t *s, int64_t position, const answer_t *answers)
{
    const bool has_none = reference_selects(s->q->output->op) && answers->index < 0;
    const answer_t *given = has_none && s->q->run->trial.scan.exclusive ? s->start : answers;
    answer_t copy[2] = {given[0], given[1]};
    return s->check(s->user, s->number, position, s->at + position * s->stride, copy);
}

static bool wants_smallest(foldcl_op op)
{
    return op == FOLDCL_MIN || op == FOLDCL_ARGMIN;
}

/* A built-in operator that selects starts from the worst value of its elements' type. */
static bool find_start(span_t *s, bool is_own)
{
    const foldcl_op op = s->q->output->op;
    int64_t at = 0;
    if (!find_answers_among(s->q, s->number, &(members_t){NULL, 0}, 0, &at, s->start))
        return false;
    if (is_own || !reference_selects(op))
        return true;
    const foldcl_dtype type = part_of(s->q->element);
    const number_t worst = {op == FOLDCL_MAXABS ? 0 : wants_smallest(op) ? INFINITY : -INFINITY};
    s->start->value = is_real(type)         ? worst
                      : type == FOLDCL_BOOL ? (number_t){worst.high > 0}
                                            : number_converted(type, worst);
    s->start->bits = is_real(type) ? 0 : number_bits(s->start->value);
    return true;
}

typedef struct {
    answer_t answers[2];
    double sum, error, size;
} running_t;

static void add_to_sum(running_t *r, const span_t *s, number_t x)
{
    answer_t *answer = r->answers;
    if (!is_real(s->slice.dtype)) {
        answer->bits += number_bits(x);
        answer->value = number_of_bits(answer->bits, is_signed(s->slice.dtype));
        return;
    }
    const double sum = r->sum + x.high, taken = sum - r->sum;
    r->error += (r->sum - (sum - taken)) + (x.high - taken);
    r->sum = sum;
    r->size += fabs(x.high);
    answer->exponent = 0;
    answer->value.high = isfinite(sum) ? sum + r->error : sum;
    answer->tolerance = 32 * (s->slice.dtype == FOLDCL_F64 ? 0x1p-53 : 0x1p-24) * r->size;
}

static void add_to_extreme(running_t *r, const span_t *s, number_t x, int64_t position)
{
    answer_t *best = r->answers;
    const bool smallest = wants_smallest(s->q->output->op), had_nan = isnan(best->value.high);
    const bool beats = (isnan(x.high) && !had_nan) ||
                       number_less(smallest ? x : best->value, smallest ? best->value : x);
    const bool loses = (had_nan && !isnan(x.high)) ||
                       number_less(smallest ? best->value : x, smallest ? x : best->value);
    if (best->index >= 0 && !beats &&
        (loses || (position > best->index) != s->q->output->last_index))
        return;
    best->value = x;
    best->bits = best->is_integer ? number_bits(x) : 0;
    best->index = position;
}

static bool has_running_reference(const question_t *q)
{
    const foldcl_op op = q->output->op;
    return !is_complex(q->element) && !q->output->exact &&
           (op == FOLDCL_SUM || (reference_selects(op) && op != FOLDCL_MAXABS));
}

static bool answer_all(const span_t *s)
{
    const bool exclusive = s->q->run->trial.scan.exclusive;
    running_t r = {.sum = 0};
    int64_t at = 0;
    if (!find_answers_among(s->q, s->number, &(members_t){NULL, 0}, 0, &at, r.answers))
        return false;
    for (int64_t step = 0; step < s->slice.length; step++) {
        const int64_t position = position_of(s, step);
        if (exclusive && !hand_over(s, position, r.answers))
            break;
        const number_t x = number_get_exactly(s->slice.data, s->slice.dtype,
                                              s->slice.offset + position * s->slice.strides[0]);
        const bool is_chosen =
            !s->q->mask ||
            ((const uint8_t *)s->mask.data)[s->mask.offset + position * s->mask.strides[0]];
        const bool takes_part = is_chosen && !(s->q->output->skip_nan && isnan(x.high));
        if (takes_part && s->q->output->op == FOLDCL_SUM)
            add_to_sum(&r, s, x);
        else if (takes_part)
            add_to_extreme(&r, s, x, position);
        if (!exclusive && !hand_over(s, position, r.answers))
            break;
    }
    return true;
}

static bool answer_some(const span_t *s)
{
    const trial_t *trial = &s->q->run->trial;
    const int64_t length = s->slice.length;
    int64_t *indices = malloc((size_t)(length + 1) * sizeof *indices);
    bool has_memory = indices != NULL, goes_on = has_memory;
    for (int64_t i = 0; has_memory && i < length; i++)
        indices[i] = i;
    uint64_t state = trial->seed + (uint64_t)s->number;
    for (int64_t step = 0, next = 0, at = 0; goes_on && step < length; step++) {
        const int64_t position = position_of(s, step), count = step + !trial->scan.exclusive;
        if (step < next && step + 1 < length) {
            goes_on = s->check(s->user, s->number, position, s->at + position * s->stride, NULL);
            continue;
        }
        next = step + 1 +
               (step < DENSE_PREFIXES ? 0 : (int64_t)(random_next(&state) % (uint64_t)step));
        const members_t members = {indices + (trial->scan.reverse ? length - count : 0), count};
        answer_t answers[2];
        has_memory =
            find_answers_among(s->q, s->number, &members, position * s->stride, &at, answers);
        goes_on = has_memory && hand_over(s, position, answers);
    }
    free(indices);
    return has_memory;
}

/* Positions count from the segment's start here too. */
static void answer_margins(const span_t *s, int axis)
{
    const trial_run *run = s->q->run;
    int64_t inner = 1;
    for (int a = axis + 1; a < run->trial.rank; a++)
        inner *= run->trial.shape[a];
    const int64_t segment = s->number / inner % run->trial.segments;
    const int64_t begin = (int64_t)number_get(run->offsets.host, run->offsets.dtype, segment);
    for (int64_t position = -begin; segment == 0 && position < 0; position++)
        hand_over(s, position, s->start);
    for (int64_t position = s->slice.length;
         segment + 1 == run->trial.segments && begin + position < run->trial.shape[axis];
         position++)
        hand_over(s, position, s->start);
}

bool answer_prefixes(const question_t *q, int64_t number, prefix_check check, void *user)
{
    const trial_run *run = q->run;
    int axis = 0;
    while (!trial_reduces(&run->trial, axis))
        axis++;
    span_t s = {q, number, check, user, .stride = q->layout->by_axis[axis]};
    s.mask = slice_of(q, q->mask, number, &s.at);
    s.slice = slice_of(q, q->mapped, number, &s.at);
    if (!find_start(&s, q->output->own != NULL))
        return false;
    if (run->trial.lengths)
        answer_margins(&s, axis);
    return has_running_reference(q) ? answer_all(&s) : answer_some(&s);
}
