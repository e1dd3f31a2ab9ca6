/* Random trials, for the property test and for `foldcl selftest`. */
#ifndef CHECK_RANDOM_TRIAL_H
#define CHECK_RANDOM_TRIAL_H

#include "trial.h"

/* Runs of this many seeds share their operators, types and forced choices, and
 * so most of their kernels. */
#define TRIALS_PER_FAMILY 8

/* It draws from every type and operator that the library names, but median and quantile. While
 * those stay the same, so does the trial of each seed. `largest` bounds its elements. Its forced
 * choices may be impossible on a device. */
trial_t random_trial(uint64_t seed, bool fp64, int64_t largest);

/* The same with some of: maps, a mask, own operators, exact sums, last_index, no axes, segments,
 * states, streaming, and a plan for a longer shape. */
trial_t random_feature_trial(uint64_t seed, bool fp64, int64_t largest);

/* The same for the operators that keep their results in range, on reals from all of it. */
trial_t random_range_trial(uint64_t seed, bool fp64, int64_t largest);

/* The same for an apply: a named form, or operators and an expression. */
trial_t random_apply_trial(uint64_t seed, bool fp64, int64_t largest);

/* The same for the select family: medians and quantiles, top-k of segments, and calls that those
 * share with other outputs. */
trial_t random_select_trial(uint64_t seed, bool fp64, int64_t largest);

/* The same for bins: labels or a histogram, with operators that fold, and some medians and
 * quantiles. */
trial_t random_bins_trial(uint64_t seed, bool fp64, int64_t largest);

/* The same for a scan, which has plain operators, features, or data from the whole range. */
trial_t random_scan_trial(uint64_t seed, bool fp64, int64_t largest);

/* Data on which an operator's result says the most. */
data_kind telling_data(foldcl_op op, uint64_t *state);

/* The operator with any of its plain options, but no k or q. */
trial_output random_output(uint64_t *state, foldcl_op op, bool fp64);

/* From 1 to `most`: small, or near a power of two. */
int64_t random_size(uint64_t *state, int64_t most);

/* Has the trial reduce one axis, in segments. */
void add_random_segments(uint64_t *family, uint64_t *member, trial_t *trial);

static inline bool one_in(uint64_t *state, int n)
{
    return random_below(state, n) == 0;
}

#endif
