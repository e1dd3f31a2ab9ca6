#include "random_trial.h"

#include "reference_quantile.h"

static foldcl_dtype any_dtype(uint64_t *state, bool fp64)
{
    int end = FOLDCL_F64 + 1;
    while (foldcl_dtype_name((foldcl_dtype)end))
        end++;
    const foldcl_dtype dtype = (foldcl_dtype)(FOLDCL_BOOL + random_below(state, end - FOLDCL_BOOL));
    return fp64                   ? dtype
           : dtype == FOLDCL_F64  ? FOLDCL_F32
           : dtype == FOLDCL_C128 ? FOLDCL_C64
                                  : dtype;
}

/* One that the select family does not run. */
static foldcl_op any_shared_op(uint64_t *state)
{
    foldcl_op ops[64];
    int count = 0;
    for (foldcl_op op = FOLDCL_SUM; foldcl_op_name(op) && count < (int)COUNT_OF(ops); op++)
        if (op != FOLDCL_TOPK && !is_quantile(op))
            ops[count++] = op;
    return count ? ops[random_below(state, count)] : FOLDCL_SUM;
}

data_kind telling_data(foldcl_op op, uint64_t *state)
{
    static const data_kind general[] = {DATA_RANDOM,   DATA_RANDOM, DATA_TIES,      DATA_SPECIAL,
                                        DATA_SPECIAL,  DATA_GAPS,   DATA_ASCENDING, DATA_DESCENDING,
                                        DATA_CONSTANT, DATA_OFFSET, DATA_CANCELLING};
    if (op == FOLDCL_PROD)
        return DATA_FACTORS;
    if (op == FOLDCL_ANY)
        return DATA_SPARSE;
    if (op == FOLDCL_ALL)
        return DATA_DENSE;
    return general[random_below(state, COUNT_OF(general))];
}

trial_output random_output(uint64_t *state, foldcl_op op, bool fp64)
{
    trial_output output = {.op = op};
    if (one_in(state, 4))
        output.dtype = any_dtype(state, fp64);
    if (reference_selects(op) && one_in(state, 2)) {
        output.indices = one_in(state, 2) ? FOLDCL_I32 : FOLDCL_I64;
        output.no_values = one_in(state, 3);
    }
    output.smallest = op == FOLDCL_TOPK && one_in(state, 2);
    output.skip_nan = op != FOLDCL_TOPK && one_in(state, 3);
    if (op == FOLDCL_VAR || op == FOLDCL_STD)
        output.correction = random_below(state, 4) / 2.0;
    return output;
}

static foldcl_choices random_choices(uint64_t *state)
{
    foldcl_choices c = {0};
    if (one_in(state, 3))
        return c;
    c.strategy = (foldcl_strategy)random_below(state, 4);
    if (c.strategy > FOLDCL_STRATEGY_WORK_ITEM) {
        c.merge = (foldcl_merge)(2 * (int)c.strategy - 3 + random_below(state, 2));
        c.group_size = one_in(state, 2) ? 0 : 1 << random_below(state, 7);
        c.lanes = c.group_size && one_in(state, 2) ? (c.group_size + 3) / 4 : 0;
        c.exchange = one_in(state, 4) ? FOLDCL_EXCHANGE_LOCAL : FOLDCL_EXCHANGE_AUTO;
    }
    c.layout = one_in(state, 8) ? FOLDCL_LAYOUT_STRIDED : FOLDCL_LAYOUT_AUTO;
    c.vector = one_in(state, 2) ? 0 : 1 << random_below(state, 5);
    c.output_vectors = c.vector == 1 ? FOLDCL_AUTO : (foldcl_switch)random_below(state, 3);
    c.unroll = one_in(state, 4) ? 1 + random_below(state, 4) : 0;
    c.splits = one_in(state, 2) ? 0 : 1 + random_below(state, 7);
    return c;
}

int64_t random_size(uint64_t *state, int64_t most)
{
    int64_t size = 1 + random_below(state, 9);
    if (!one_in(state, 3))
        size = (INT64_C(2) << random_below(state, 17)) + random_below(state, 3) - 1;
    return size <= most ? size : 1 + (int64_t)(random_next(state) % (uint64_t)most);
}

static void random_view(uint64_t *state, trial_t *trial, int64_t largest)
{
    int order[FOLDCL_MAX_RANK] = {0};
    trial->rank = 1 + random_below(state, one_in(state, 4) ? 7 : 3);
    for (int i = 0; i < trial->rank; i++) {
        const int other = random_below(state, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    for (int i = 0; i < trial->rank; i++) {
        const int64_t most = trial->rank - i > 3 && largest > 4 ? 4 : largest;
        largest /= trial->shape[order[i]] = random_size(state, most);
    }
    trial->strided = one_in(state, 2);
    trial->padding = one_in(state, 2) ? 0 : random_below(state, 20);
    int64_t step = one_in(state, 6) ? 2 : 1;
    for (int i = 0; i < trial->rank; i++) {
        const int axis = order[(i + 1) % trial->rank];
        trial->strides[axis] = one_in(state, 10) ? 0 : one_in(state, 5) ? -step : step;
        step = step * trial->shape[axis] + (one_in(state, 4) ? random_below(state, 5) : 0);
    }
}

/* Changes what complex elements do not allow. */
static void suit_complex(trial_t *trial)
{
    if (trial->outputs[0].op == FOLDCL_TOPK)
        trial->dtype = part_of(trial->dtype);
    if (!is_complex(trial->dtype))
        return;
    trial->choices.vector = trial->choices.vector == 16 ? 8 : trial->choices.vector;
    for (trial_output *o = trial->outputs; o < trial->outputs + trial->output_count; o++) {
        if (o->own || !foldcl_op_default_dtype(o->op, trial->dtype))
            o->op = reference_selects(o->op) ? FOLDCL_MAXABS : FOLDCL_MEAN;
        o->own = OWN_NONE;
        if (is_complex(foldcl_op_default_dtype(o->op, trial->dtype)) && !is_complex(o->dtype))
            o->dtype = FOLDCL_DTYPE_NONE;
    }
}

trial_t random_trial(uint64_t seed, bool fp64, int64_t largest)
{
    uint64_t family = seed / TRIALS_PER_FAMILY * 2, member = seed * 2 + 1;
    family = random_next(&family);
    member = random_next(&member);
    trial_t trial = {.dtype = any_dtype(&family, fp64), .seed = seed};
    if (one_in(&family, 3))
        trial.dtype = FOLDCL_F32;
    trial.choices = random_choices(&family);
    const bool topk = one_in(&family, 5);
    trial.output_count = topk || one_in(&family, 2) ? 1 : 2 + random_below(&family, 2);
    foldcl_op pickiest = FOLDCL_SUM;
    for (int i = 0; i < trial.output_count; i++) {
        /* Top-k uses up this draw too: without it, its seeds would give other trials. */
        const foldcl_op op = any_shared_op(&family);
        trial.outputs[i] = random_output(&family, topk ? FOLDCL_TOPK : op, fp64);
        pickiest = pickiest == FOLDCL_PROD ? pickiest : trial.outputs[i].op;
    }

    random_view(&member, &trial, largest);
    trial.data = telling_data(pickiest, &member);
    trial.axes = (uint32_t)random_below(&member, 1 << trial.rank);
    if (topk) {
        const int axis = random_below(&member, trial.rank);
        trial.axes = 1U << axis;
        trial.outputs[0].k =
            one_in(&member, 8) ? trial.shape[axis] : random_size(&member, trial.shape[axis]);
    }
    /* A broadcast factor's power would leave the range of the type. */
    for (int axis = 0; pickiest == FOLDCL_PROD && axis < trial.rank; axis++)
        trial.strided = trial.strided && trial.strides[axis] != 0;
    trial.keepdims = one_in(&member, 2);
    trial.results = one_in(&member, 2) ? RESULTS_DENSE : (trial_results)random_below(&member, 4);
    trial.way = (trial_way)random_below(&member, 3);
    suit_complex(&trial);
    return trial;
}

/* Maps compute in f32, whose range the products of wider integers would leave. */
static foldcl_dtype mappable(foldcl_dtype dtype)
{
    return is_real(dtype) || foldcl_dtype_size(dtype) <= 2 ? dtype : FOLDCL_F32;
}

static void add_operands(uint64_t *family, uint64_t *member, trial_t *trial, bool fp64)
{
    for (size_t i = 0; i < COUNT_OF(trial->operands); i++) {
        trial_operand *operand = &trial->operands[i];
        operand->dtype = one_in(family, 2) ? FOLDCL_DTYPE_NONE : mappable(any_dtype(family, fp64));
        operand->dtype = i == 0 && is_complex(trial->dtype) ? FOLDCL_DTYPE_NONE : operand->dtype;
        operand->broadcast =
            one_in(member, 2) ? 0 : (uint32_t)random_below(member, 1 << trial->rank);
        operand->own_layout = one_in(member, 2);
        operand->layout =
            one_in(member, 2) ? RESULTS_DENSE : (trial_results)random_below(member, 4);
        operand->padding = one_in(member, 2) ? trial->padding : random_below(member, 20);
    }
}

static trial_map any_map(uint64_t *family, const trial_t *trial)
{
    const trial_map map = (trial_map)(MAP_DOT + random_below(family, MAP_CDOT - MAP_DOT));
    return is_complex(trial->dtype) ? MAP_CDOT : map;
}

/* For the reduction, for some outputs, or both. */
static void add_maps(uint64_t *family, trial_t *trial)
{
    const int kind = random_below(family, 4);
    trial->dtype = is_complex(trial->dtype) ? trial->dtype : mappable(trial->dtype);
    trial->map = kind ? any_map(family, trial) : MAP_NONE;
    for (trial_output *o = trial->outputs; o < trial->outputs + trial->output_count; o++) {
        o->op = o->op == FOLDCL_PROD ? FOLDCL_SUM : o->op;
        o->of = kind <= 1 && !one_in(family, 3) ? any_map(family, trial) : MAP_NONE;
    }
}

/* Own sums are not compensated, so they get data that adds up exactly. */
static void vary_outputs(uint64_t *family, trial_t *trial)
{
    bool has_product = false;
    for (int i = 0; i < trial->output_count; i++)
        has_product |= trial->outputs[i].op == FOLDCL_PROD;
    for (trial_output *o = trial->outputs; o < trial->outputs + trial->output_count; o++) {
        const int number = (int)(o - trial->outputs);
        const trial_map map = trial_map_of(trial, number), of = o->of;
        const bool of_reals = is_real(part_of(trial_element(trial, number)));
        const int kind = o->op == FOLDCL_TOPK || has_product ? 0 : random_below(family, 5);
        if (kind == 1 && (!map || map == MAP_OVER)) {
            *o =
                (trial_output){FOLDCL_SUM, .own = one_in(family, 2) ? OWN_PLAIN : OWN_WITH_HELPERS};
            trial->data = DATA_TIES;
        } else if (kind == 2) {
            *o = (trial_output){FOLDCL_ARGMAX, .skip_nan = o->skip_nan, .own = OWN_PLAIN};
        } else if (kind == 3 && of_reals) {
            *o = (trial_output){one_in(family, 2) ? FOLDCL_SUM : FOLDCL_MEAN,
                                is_real(o->dtype) ? o->dtype : 0, .skip_nan = o->skip_nan,
                                .exact = true};
        }
        o->of = of;
        o->last_index = reference_selects(o->op) && !o->own && one_in(family, 3);
        /* Doubling a rounded f16 is not rounding its double. */
        o->doubled = one_in(family, 5) && !o->exact;
    }
}

/* Plans for a shape that is longer on some axes. */
static void let_vary(uint64_t *member, trial_t *trial)
{
    trial->way = BY_PLAN;
    trial->varies = true;
    for (int axis = 0, grown = 0; axis < trial->rank && grown < 3; axis++) {
        trial->spare[axis] =
            one_in(member, 3) ? 0 : random_size(member, 4 * trial->shape[axis] + 40);
        grown += trial->spare[axis] > 0;
    }
}

void add_random_segments(uint64_t *family, uint64_t *member, trial_t *trial)
{
    int axis = 0;
    for (int a = 1; a < trial->rank; a++)
        axis = trial->shape[a] > trial->shape[axis] || one_in(member, 4) ? a : axis;
    trial->axes = 1U << axis;
    trial->lengths = (trial_lengths)(1 + random_below(member, LENGTHS_KINDS - 1));
    trial->segments = random_size(member, 2 * trial->shape[axis]);
    trial->wide_offsets = one_in(family, 2);
    trial->choices.merge =
        trial->choices.merge == FOLDCL_MERGE_EACH_STEP ? FOLDCL_MERGE_AT_END : trial->choices.merge;
}

trial_t random_feature_trial(uint64_t seed, bool fp64, int64_t largest)
{
    trial_t trial = random_trial(seed, fp64, largest);
    uint64_t family = ~(seed / TRIALS_PER_FAMILY), member = ~seed * 3;
    if (one_in(&family, 2))
        add_maps(&family, &trial);
    trial.where =
        one_in(&family, 2) ? MASK_NONE : (trial_mask)(1 + random_below(&family, MASK_KINDS - 1));
    add_operands(&family, &member, &trial, fp64);
    vary_outputs(&family, &trial);
    suit_complex(&trial);
    const int kind = random_below(&family, 6);
    if (kind <= 1 && trial.outputs[0].op != FOLDCL_TOPK) {
        add_random_segments(&family, &member, &trial);
    } else if (kind == 2) {
        trial.way = BY_STATES;
    } else if (kind > 2 && trial.outputs[0].op != FOLDCL_TOPK) {
        trial.no_axes = one_in(&member, 8);
    }
    if (kind == 5 || (kind == 0 && one_in(&family, 2)))
        let_vary(&member, &trial);
    if (kind == 1 || kind == 3) {
        trial.way = BY_HOST;
        trial.stream.max_memory = (uint64_t)(16384 + 256 * trial.outputs[0].k +
                                             trial_span(&trial) / (1 + random_below(&member, 4)));
    }
    return trial;
}

trial_t random_range_trial(uint64_t seed, bool fp64, int64_t largest)
{
    static const foldcl_op ops[] = {FOLDCL_PROD,  FOLDCL_MEAN,  FOLDCL_VAR,   FOLDCL_STD,
                                    FOLDCL_SUMSQ, FOLDCL_NORM1, FOLDCL_NORM2, FOLDCL_LOGSUMEXP};
    static const foldcl_dtype reals[] = {FOLDCL_BF16, FOLDCL_F32, FOLDCL_F32,
                                         FOLDCL_C64,  FOLDCL_F64, FOLDCL_C128};
    const int real_count = (int)COUNT_OF(reals) - 2 * !fp64;
    trial_t trial = random_feature_trial(seed, fp64, largest);
    uint64_t family = seed / TRIALS_PER_FAMILY * 5, member = seed * 7;
    trial.map = MAP_NONE;
    trial.dtype = reals[random_below(&family, real_count)];
    trial.data = (data_kind)(DATA_WIDE + random_below(&member, DATA_KINDS - DATA_WIDE));
    for (trial_output *o = trial.outputs; o < trial.outputs + trial.output_count; o++) {
        *o = random_output(&family, ops[random_below(&family, COUNT_OF(ops))], fp64);
        o->dtype = o->dtype ? reals[random_below(&family, real_count)] : FOLDCL_DTYPE_NONE;
        /* One denormal factor would be 0 on some devices. */
        trial.data = o->op == FOLDCL_PROD && trial.data == DATA_WIDE ? DATA_SWINGS : trial.data;
    }
    suit_complex(&trial);
    return trial;
}
