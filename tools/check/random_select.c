/* Makes a random trial with features into one of medians, quantiles and top-k. */
#include "random_trial.h"

#include "reference_quantile.h"

typedef enum {
    SELECT_ALONE,         /* one median or quantile */
    SELECT_SHARED,        /* those, among other outputs */
    SELECT_TOPK_SEGMENTS, /* one top-k, of segments */
    SELECT_TOPK_SHARED    /* top-k among other outputs, with segments or without */
} select_kind;

/* Unordered, with repeats, both ends, neighbours of those, and ties for `nearest`. */
#define SIXTEEN(s)                                                                                 \
    0.5, 0.99 * (s), 0.01 * (s), 0, 1, 0.25 * (s), 0.75 * (s), (s) / 3, 0.5 * (s), 1e-9 * (s),     \
        0.999 * (s), 0.1 * (s), 0.625 * (s), 0.9 * (s), 1 - 0x1p-53 / (s), 0.37 * (s)
static const double some_q[] = {SIXTEEN(1.0), SIXTEEN(0.93), SIXTEEN(0.71), SIXTEEN(0.55)};

/* Complex numbers have no order, and a state cannot select. */
static void leave_out_what_cannot_select(uint64_t *family, trial_t *trial)
{
    const bool was_complex = is_complex(trial->dtype);
    trial->dtype = part_of(trial->dtype);
    trial->map = was_complex ? MAP_NONE : trial->map;
    for (trial_output *o = trial->outputs; o < trial->outputs + trial->output_count; o++) {
        o->of = was_complex ? MAP_NONE : o->of;
        if (o->op == FOLDCL_TOPK)
            *o = (trial_output){FOLDCL_MAX, .of = o->of};
    }
    trial->way = trial->way == BY_STATES ? BY_CALL : trial->way;
    /* Many forced choices are refused, and a refused trial checks little. */
    if (!one_in(family, 4))
        trial->choices = (foldcl_choices){0};
}

static int longest_reduced_axis(const trial_t *trial)
{
    int longest = 0;
    for (int axis = 1; axis < trial->rank; axis++)
        if (!trial_reduces(trial, longest) ||
            (trial_reduces(trial, axis) && trial->shape[axis] > trial->shape[longest]))
            longest = axis;
    return longest;
}

/* A few slices that share nearly all of `largest`, which random shapes seldom give. */
static void lengthen(uint64_t *member, trial_t *trial, int64_t largest)
{
    const int longest = longest_reduced_axis(trial);
    int64_t others = 1;
    for (int axis = 0; axis < trial->rank; axis++) {
        trial->shape[axis] = axis != longest && others == 1 ? 1 + random_below(member, 3) : 1;
        others *= trial->shape[axis];
    }
    trial->shape[longest] = random_size(member, 1 + largest / others / 4);
    trial->shape[longest] += largest / others * 3 / 4;
    trial->strided = false;
}

/* Puts the output at any place among the others, with the map of the first of those. */
static void add_output(uint64_t *family, trial_t *trial, foldcl_op op, bool fp64)
{
    trial_output output = random_output(family, op, fp64);
    output.of = trial->outputs[0].of;
    if (op == FOLDCL_TOPK)
        output.last_index = one_in(family, 3);
    else if (!one_in(family, 3))
        output.method = (foldcl_method)random_below(family, FOLDCL_METHOD_MIDPOINT + 1);
    /* The reference doubles the exact value. In other types than these, a map on write would see a
     * value that is rounded or wrapped already. */
    output.doubled = one_in(family, 5);
    if (output.doubled && is_quantile(op) && method_interpolates(output.method))
        output.dtype = FOLDCL_F32;
    else if (output.doubled && !is_real(trial->dtype))
        output.dtype = FOLDCL_I64;
    const int place = random_below(family, trial->output_count + 1);
    trial->outputs[trial->output_count++] = trial->outputs[place];
    trial->outputs[place] = output;
}

static void add_outputs(uint64_t *family, trial_t *trial, select_kind kind, bool fp64)
{
    const bool shared = kind == SELECT_SHARED || kind == SELECT_TOPK_SHARED;
    const bool has_topk = kind >= SELECT_TOPK_SEGMENTS;
    if (!shared || one_in(family, 4))
        trial->output_count = 0;
    const int count = !shared ? 1 : trial->output_count && one_in(family, 2) ? 1 : 2;
    for (int i = 0; i < count; i++) {
        const foldcl_op op = has_topk && (i == 0 || one_in(family, 2)) ? FOLDCL_TOPK
                             : one_in(family, 2)                       ? FOLDCL_MEDIAN
                                                                       : FOLDCL_QUANTILE;
        add_output(family, trial, op, fp64);
    }
}

/* Sets each k and q, so that no output has many more results than `largest`. */
static void choose_ranks(uint64_t *member, trial_t *trial, int64_t largest)
{
    const int64_t room = 3 + 2 * largest / trial_slices(trial), length = trial_slice_length(trial);
    for (trial_output *o = trial->outputs; o < trial->outputs + trial->output_count; o++) {
        if (o->op == FOLDCL_TOPK) {
            const int64_t most = trial->lengths ? length + 3 : length;
            o->k = random_size(member, most < room ? most : room);
        } else if (o->op == FOLDCL_QUANTILE) {
            const int most = one_in(member, 6) ? (int)COUNT_OF(some_q) : 4;
            o->q_count = 1 + random_below(member, most < room ? most : (int)room);
            o->q = some_q + random_below(member, (int)COUNT_OF(some_q) - o->q_count + 1);
            o->q_axis = one_in(member, 2);
        }
    }
}

static data_kind choose_data(uint64_t *member, const trial_t *trial)
{
    static const data_kind kinds[] = {DATA_RANDOM,     DATA_RANDOM,       DATA_TIES,
                                      DATA_SPECIAL,    DATA_GAPS,         DATA_ASCENDING,
                                      DATA_DESCENDING, DATA_CONSTANT,     DATA_OFFSET,
                                      DATA_TWO_VALUED, DATA_HEAVY_TAILED, DATA_SPARSE};
    bool only_selects = true;
    for (int i = 0; i < trial->output_count; i++) {
        const trial_output *o = &trial->outputs[i];
        /* These were given the only data that suits them. */
        if (o->op == FOLDCL_PROD || o->own)
            return trial->data;
        only_selects &= is_quantile(o->op) && !o->doubled && !trial_map_of(trial, i);
    }
    if (only_selects && is_real(trial->dtype) && one_in(member, 4))
        return (data_kind)(DATA_WIDE + random_below(member, DATA_KINDS - DATA_WIDE));
    return kinds[random_below(member, COUNT_OF(kinds))];
}

/* From the least that is promised, up to room for about a quarter of the input or more. */
static uint64_t choose_memory(uint64_t *member, const trial_t *trial)
{
    int64_t bytes = 16384, quantiles = 0;
    for (const trial_output *o = trial->outputs; o < trial->outputs + trial->output_count; o++) {
        bytes += 256 * o->k;
        quantiles += o->q_count + (o->op == FOLDCL_MEDIAN);
    }
    bytes += quantiles > 4 ? 4096 * quantiles : 0;
    return (uint64_t)(bytes + trial_span(trial) * random_below(member, 3));
}

trial_t random_select_trial(uint64_t seed, bool fp64, int64_t largest)
{
    static const select_kind kinds[] = {SELECT_ALONE,         SELECT_ALONE,      SELECT_ALONE,
                                        SELECT_ALONE,         SELECT_SHARED,     SELECT_SHARED,
                                        SELECT_TOPK_SEGMENTS, SELECT_TOPK_SHARED};
    uint64_t family = seed / TRIALS_PER_FAMILY * 17 + 3, member = seed * 19 + 5;
    family = random_next(&family);
    member = random_next(&member);
    trial_t trial = random_feature_trial(seed, fp64, largest);
    const select_kind kind = kinds[random_below(&family, COUNT_OF(kinds))];
    leave_out_what_cannot_select(&family, &trial);
    add_outputs(&family, &trial, kind, fp64);
    if (kind >= SELECT_TOPK_SEGMENTS) {
        trial.no_axes = false;
        trial.axes = 1U << longest_reduced_axis(&trial);
    }
    if (kind == SELECT_TOPK_SEGMENTS && !trial.lengths)
        add_random_segments(&family, &member, &trial);
    if (!trial.no_axes && one_in(&member, 4))
        lengthen(&member, &trial, largest);
    else if (kind == SELECT_ALONE && !trial.no_axes && !trial.lengths && one_in(&member, 16))
        trial.shape[longest_reduced_axis(&trial)] = 0;
    choose_ranks(&member, &trial, largest);
    trial.data = choose_data(&member, &trial);
    trial.stream.max_memory = trial.stream.max_memory ? choose_memory(&member, &trial) : 0;
    return trial;
}
