/* Makes a random trial with features, or one for range, into one of a scan. */
#include "random_trial.h"

#define MOST_SCAN_TENSORS 4

static void suit_outputs(trial_t *trial)
{
    int tensors = 0, count = 0;
    for (trial_output *o = trial->outputs; count < trial->output_count; o++, count++) {
        if (o->op == FOLDCL_TOPK)
            *o = (trial_output){FOLDCL_ARGMAX, .indices = o->indices, .of = o->of};
        tensors += !o->no_values + (o->indices || o->op == FOLDCL_ARGMIN || o->op == FOLDCL_ARGMAX);
        if (tensors > MOST_SCAN_TENSORS)
            break;
        o->of = o->of == MAP_EIGHT ? MAP_DOT : o->of;
    }
    trial->output_count = count;
    /* Eight inputs and a scan's results would not fit in some devices' kernel arguments. */
    trial->map = trial->map == MAP_EIGHT ? MAP_DOT : trial->map;
}

static foldcl_choices scan_choices(uint64_t *family, const trial_t *trial)
{
    foldcl_choices c = {.unroll = trial->choices.unroll, .splits = trial->choices.splits};
    const int kind = random_below(family, 4);
    if (kind == 0) {
        c.strategy = FOLDCL_STRATEGY_WORK_ITEM;
        c.vector = trial->choices.vector;
    } else if (kind == 1) {
        c.strategy = FOLDCL_STRATEGY_WORK_GROUP;
        c.group_size = trial->choices.group_size;
        c.exchange = trial->choices.exchange;
    }
    return kind == 2 ? (foldcl_choices){0} : c;
}

static bool can_be_in_place(const trial_t *trial)
{
    const trial_output *first = trial->outputs;
    const bool keeps_type =
        foldcl_op_default_dtype(first->op, trial_element(trial, 0)) == trial->dtype;
    bool can = keeps_type && !first->dtype && !first->no_values && !trial->varies;
    for (int axis = 0; trial->strided && axis < trial->rank; axis++)
        can = can && trial->strides[axis] != 0;
    return can && !first->indices && first->op != FOLDCL_ARGMIN && first->op != FOLDCL_ARGMAX;
}

trial_t random_scan_trial(uint64_t seed, bool fp64, int64_t largest)
{
    uint64_t family = seed / TRIALS_PER_FAMILY * 17, member = seed * 19;
    const int kind = random_below(&family, 6);
    trial_t trial = (kind == 0   ? random_range_trial
                     : kind == 1 ? random_trial
                                 : random_feature_trial)(seed, fp64, largest);
    suit_outputs(&trial);
    trial.choices = scan_choices(&family, &trial);
    trial.scan = (trial_scan){true, one_in(&family, 3), one_in(&family, 3)};
    trial.way = trial.way == BY_STATES ? BY_CALL : trial.way;
    trial.no_axes = false;
    int axis = 0;
    for (int a = 1; a < trial.rank; a++)
        axis = trial.shape[a] > trial.shape[axis] || one_in(&member, 3) ? a : axis;
    trial.axes = trial.lengths ? trial.axes : 1U << axis;
    /* Most scans are of dense tensors. */
    if (one_in(&member, 2)) {
        trial.strided = false;
        trial.results = RESULTS_DENSE;
    }
    trial.scan.in_place = can_be_in_place(&trial) && one_in(&member, 2);
    trial.stream.max_memory *= 4;
    return trial;
}
