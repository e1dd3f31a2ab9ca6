/* Makes a random trial with features into one by label, or into a histogram. */
#include "random_trial.h"

#include <math.h>

/* Takes out top-k, and what bins cannot go with. */
static void make_room(uint64_t *family, trial_t *trial)
{
    int count = 0;
    for (int i = 0; i < trial->output_count; i++)
        if (trial->outputs[i].op != FOLDCL_TOPK)
            trial->outputs[count++] = trial->outputs[i];
    if (count == 0)
        trial->outputs[count++] = (trial_output){FOLDCL_SIZE};
    trial->output_count = count;
    trial->map = trial->map == MAP_EIGHT ? MAP_DOT : trial->map;
    for (trial_output *o = trial->outputs; o < trial->outputs + count; o++)
        o->of = o->of != MAP_EIGHT ? o->of : o->exact ? MAP_WEIGHT : MAP_COLUMN;
    trial->lengths = LENGTHS_NONE;
    trial->segments = 0;
    trial->no_axes = false;
    static const foldcl_strategy strategies[] = {FOLDCL_STRATEGY_AUTO, FOLDCL_STRATEGY_AUTO,
                                                 FOLDCL_STRATEGY_WORK_ITEM,
                                                 FOLDCL_STRATEGY_WORK_GROUP};
    trial->choices = (foldcl_choices){strategies[random_below(family, COUNT_OF(strategies))],
                                      .splits = trial->choices.splits};
}

static void add_labels(uint64_t *family, uint64_t *member, trial_t *trial)
{
    trial_bins *b = &trial->bins;
    b->grouping = (trial_grouping)(LABELS_RANDOM + random_below(member, 3));
    b->labels = trial->operands[OPERAND_BIAS];
    b->labels.dtype = one_in(family, 2)
                          ? FOLDCL_I32
                          : (foldcl_dtype)(FOLDCL_BOOL + random_below(family, FOLDCL_U64));
    b->labels.broadcast = one_in(member, 2) ? 0 : b->labels.broadcast;
    b->count = one_in(member, 24) ? 0 : b->count;
}

/* Whole and decimal edges, which many elements lie on, and ranges that suit the data or miss it. */
static void add_histogram(uint64_t *family, uint64_t *member, trial_t *trial)
{
    trial_bins *b = &trial->bins;
    const foldcl_dtype dtype = trial_map_dtype(trial, trial->map);
    const double values = ldexp(1, 8 * (int)foldcl_dtype_size(dtype)), count = (double)b->count;
    b->grouping = one_in(family, 3) ? HISTOGRAM_EDGES : HISTOGRAM_EQUAL;
    const double ranges[][2] = {
        {-2, 2},
        {0, 1},
        {-1, 0.1 * count - 1},
        {0, count},
        {-2, 4 * count - 2},
        {9997.5, 10002},
        {is_signed(dtype) ? -values / 2 : 0, is_signed(dtype) ? values / 2 : values - 1}};
    const bool is_whole = !is_real(dtype) && one_in(member, 2);
    const double *range = ranges[is_whole ? COUNT_OF(ranges) - 1
                                          : (size_t)random_below(member, COUNT_OF(ranges) - 1)];
    b->low = range[0];
    b->high = range[1];
}

trial_t random_bins_trial(uint64_t seed, bool fp64, int64_t largest)
{
    uint64_t family = seed / TRIALS_PER_FAMILY * 23 + 11, member = seed * 29 + 13;
    family = random_next(&family);
    member = random_next(&member);
    const int kind = random_below(&family, 6);
    trial_t trial = (kind == 0   ? random_select_trial
                     : kind == 1 ? random_range_trial
                                 : random_feature_trial)(seed, fp64, largest);
    make_room(&family, &trial);
    /* Few slices leave room for many bins. */
    trial.axes = one_in(&member, 3) ? 0 : trial.axes;
    int64_t ranks = trial_ranks(&trial.outputs[0]), slices = 1;
    for (int i = 1; i < trial.output_count; i++)
        ranks += trial_ranks(&trial.outputs[i]);
    for (int axis = 0; axis < trial.rank; axis++)
        slices *= trial_reduces(&trial, axis) ? 1 : trial.shape[axis] + trial.spare[axis];
    trial.bins.count = random_size(&member, 1 + largest / slices / ranks);
    if (!is_complex(trial.dtype) && one_in(&family, 3))
        add_histogram(&family, &member, &trial);
    else
        add_labels(&family, &member, &trial);
    /* All the states of one slice must fit, several times over. */
    for (const trial_output *o = trial.outputs;
         trial.stream.max_memory && o < trial.outputs + trial.output_count; o++)
        trial.stream.max_memory +=
            (uint64_t)(trial.bins.count * trial_ranks(o)) * (o->exact ? 16384 : 1280);
    return trial;
}
