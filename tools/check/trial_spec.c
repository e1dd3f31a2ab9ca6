#include "trial_spec.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool trial_reduces(const trial_t *trial, int axis)
{
    return !trial->no_axes && (trial->axes == 0 || trial->axes >> axis & 1U);
}

static int64_t product(const trial_t *trial, bool reduced)
{
    int64_t count = 1;
    for (int axis = 0; axis < trial->rank; axis++)
        count *= trial_reduces(trial, axis) == reduced ? trial->shape[axis] : 1;
    return count;
}

int64_t trial_slice_length(const trial_t *trial)
{
    return product(trial, true);
}

int64_t trial_slices(const trial_t *trial)
{
    return product(trial, false) * (trial->lengths ? trial->segments : 1);
}

int64_t trial_reach(const trial_t *trial, int sign)
{
    int64_t total = 0;
    for (int axis = 0; axis < trial->rank; axis++)
        if (trial->shape[axis] > 1 && trial->strides[axis] * sign > 0)
            total += (trial->shape[axis] - 1) * trial->strides[axis] * sign;
    return total;
}

int64_t trial_span(const trial_t *trial)
{
    const int64_t count = product(trial, true) * product(trial, false);
    return trial->padding +
           (count && trial->strided ? trial_reach(trial, -1) + trial_reach(trial, 1) + 1 : count);
}

trial_map trial_map_of(const trial_t *trial, int output)
{
    return trial->outputs[output].of ? trial->outputs[output].of : trial->map;
}

foldcl_dtype trial_map_dtype(const trial_t *trial, trial_map map)
{
    return !map || map == MAP_CDOT ? trial->dtype
           : map == MAP_OVER       ? FOLDCL_I32
           : map >= MAP_ROW        ? FOLDCL_I64
                                   : FOLDCL_F32;
}

foldcl_dtype trial_element(const trial_t *trial, int output)
{
    return trial_map_dtype(trial, trial_map_of(trial, output));
}

int64_t trial_ranks(const trial_output *output)
{
    return output->k ? output->k : output->q_count ? output->q_count : 1;
}

int64_t trial_lay_out(int rank, const int64_t *sizes, trial_results layout, int64_t *strides,
                      int64_t *offset)
{
    int64_t step = layout == RESULTS_GAPPED ? 3 : 1;
    *offset = 0;
    for (int i = 0; i < rank; i++) {
        const int axis = layout == RESULTS_TRANSPOSED ? i : rank - 1 - i;
        strides[axis] = layout == RESULTS_REVERSED ? -step : step;
        if (layout == RESULTS_REVERSED && sizes[axis])
            *offset += (sizes[axis] - 1) * step;
        step *= sizes[axis] ? sizes[axis] : 1;
    }
    return step;
}

const char *trial_method_name(foldcl_method method)
{
    static const char *const names[] = {"linear", "lower", "higher", "nearest", "midpoint"};
    return (size_t)method < COUNT_OF(names) ? names[method] : NULL;
}

const char *trial_map_name(trial_map map)
{
    static const char *const names[MAP_KINDS] = {"none",   "dot",    "distance", "over",
                                                 "masked", "square", "places",   "eight",
                                                 "cdot",   "weight", "row",      "column"};
    return names[map];
}

const char *trial_mask_name(trial_mask mask)
{
    static const char *const names[MASK_KINDS] = {"none", "input", "value", "causal"};
    return names[mask];
}

const char *trial_then_name(trial_then then)
{
    static const char *const names[THEN_KINDS] = {"none", "standardise", "quantise", "offset"};
    return names[then];
}

const char *trial_grouping_name(trial_grouping grouping)
{
    static const char *const names[GROUPING_KINDS] = {"none",  "random", "blobs",
                                                      "stray", "equal",  "edges"};
    return names[grouping];
}

const char *trial_lengths_name(trial_lengths lengths)
{
    static const char *const names[LENGTHS_KINDS] = {"none", "uniform", "power-law", "one-huge"};
    return names[lengths];
}

static void append(trial_text *t, const char *format, ...) PRINTS(2, 3);
static void append(trial_text *t, const char *format, ...)
{
    const size_t used = strlen(t->text);
    va_list args;
    va_start(args, format);
    vsnprintf(t->text + used, sizeof t->text - used, format, args);
    va_end(args);
}

static void describe_apply(const trial_apply *a, trial_text *t)
{
    append(t, "%s", a->form ? foldcl_form_name(a->form) : trial_then_name(a->then));
    append(t, "%s%s%s%s", a->weight ? "(weight)" : "", a->bias ? "(bias)" : "",
           a->skip_nan ? "(skip)" : "", a->in_place ? "(in place)" : "");
    if (a->eps != 0)
        append(t, "(eps %g)", a->eps > 0 ? a->eps : 0);
    append(t, "%s%s%s", a->dtype ? ":" : "", a->dtype ? foldcl_dtype_name(a->dtype) : "",
           a->then ? " by " : "");
}

static void describe_quantiles(const trial_output *o, trial_text *t)
{
    const int shown = o->q_count < 4 ? o->q_count : 4;
    for (int i = 0; i < shown; i++)
        append(t, "%s%g", i ? " " : "(q ", o->q[i]);
    if (o->q_count > shown)
        append(t, " and %d more", o->q_count - shown);
    if (o->q_count)
        append(t, "%s)", o->q_count == 1 && o->q_axis ? " on an axis" : "");
    if (o->method)
        append(t, "(%s)", trial_method_name(o->method));
}

static void describe_bins(const trial_t *trial, trial_text *t)
{
    const trial_bins *b = &trial->bins;
    append(t, ", %" PRId64 " %s", b->count, trial_grouping_name(b->grouping));
    if (trial_has_labels(trial))
        append(t, " labels of %s%s",
               foldcl_dtype_name(b->labels.dtype ? b->labels.dtype : FOLDCL_I32),
               b->labels.broadcast ? ", broadcast" : "");
    else
        append(t, " bins from %g to %g", b->low, b->high);
}

trial_text trial_describe(const trial_t *trial)
{
    trial_text t = {""};
    if (trial_applies(trial))
        describe_apply(&trial->apply, &t);
    if (trial->scan.is_set)
        append(&t, "%s%sscan%s by ", trial->scan.exclusive ? "exclusive " : "",
               trial->scan.reverse ? "reverse " : "", trial->scan.in_place ? " in place" : "");
    for (int i = 0; i < trial->output_count; i++) {
        const trial_output *o = &trial->outputs[i];
        append(&t, "%s%s", i ? "," : "", foldcl_op_name(o->op));
        append(&t, "%s%s%s", o->own ? "(own)" : "", o->exact ? "(exact)" : "",
               o->doubled ? "(doubled)" : "");
        append(&t, "%s", o->last_index ? "(last)" : "");
        if (o->of)
            append(&t, "(of %s)", trial_map_name(o->of));
        if (o->k)
            append(&t, "(%" PRId64 "%s)", o->k, o->smallest ? " smallest" : "");
        describe_quantiles(o, &t);
        append(&t, "%s%s%s", o->skip_nan ? "(skip)" : "", o->dtype ? ":" : "",
               o->dtype ? foldcl_dtype_name(o->dtype) : "");
    }
    append(&t, " of %s %s [", data_kind_name(trial->data), foldcl_dtype_name(trial->dtype));
    for (int axis = 0; axis < trial->rank; axis++) {
        append(&t, "%s%" PRId64 "%s", axis ? " " : "", trial->shape[axis],
               trial_reduces(trial, axis) ? "r" : "");
        if (trial->varies)
            append(&t, "+%" PRId64, trial->spare[axis]);
        if (trial->strided)
            append(&t, "/%" PRId64, trial->strides[axis]);
    }
    const foldcl_choices *c = &trial->choices;
    append(&t,
           "] +%" PRId64 ", strategy %d layout %d merge %d exchange %d output vectors %d vector %d "
           "unroll %d group %d lanes %d splits %d",
           trial->padding, c->strategy, c->layout, c->merge, c->exchange, c->output_vectors,
           c->vector, c->unroll, c->group_size, c->lanes, c->splits);
    if (trial->map)
        append(&t, ", map %s", trial_map_name(trial->map));
    if (trial->where)
        append(&t, ", mask %s", trial_mask_name(trial->where));
    if (trial->lengths)
        append(&t, ", %" PRId64 " %s segments", trial->segments,
               trial_lengths_name(trial->lengths));
    if (trial->bins.grouping)
        describe_bins(trial, &t);
    if (trial->way == BY_STATES)
        append(&t, ", by states");
    if (trial->stream.max_memory)
        append(&t, ", through %" PRIu64 " bytes", trial->stream.max_memory);
    return t;
}
