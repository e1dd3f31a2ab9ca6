/* The trials of foldcl selftest for median and quantile, and for top-k with segments or beside
 * other outputs. Each builds a program, so kinds of data share one where they can. */
#include "selftest.h"

static const double limits[] = {0.99, 0.5, 0.01, 0, 1};

static trial_t median(trial_t trial)
{
    trial.outputs[trial.output_count++] = (trial_output){FOLDCL_MEDIAN};
    return trial;
}

static trial_t quantiles(trial_t trial, foldcl_method method)
{
    trial.outputs[trial.output_count++] =
        (trial_output){FOLDCL_QUANTILE, .method = method, .q_count = COUNT_OF(limits), .q = limits};
    return trial;
}

static trial_t segmented(trial_t trial)
{
    trial.lengths = LENGTHS_POWER_LAW;
    trial.segments = 301;
    return trial;
}

void selftest_quantiles(selftest_t *t)
{
    selftest_try(t, median(matrix(FOLDCL_F32, 37, 1004, 2)), false);
    selftest_try(t, quantiles(matrix(FOLDCL_U16, 1, 300007, 0), FOLDCL_METHOD_LINEAR), false);
}

/* Short, middling and long slices, along rows and down columns. */
static void test_lengths(selftest_t *t)
{
    static const data_kind kinds[] = {DATA_RANDOM,     DATA_ASCENDING,    DATA_CONSTANT,
                                      DATA_TWO_VALUED, DATA_HEAVY_TAILED, DATA_SPECIAL};
    const trial_t trials[] = {
        median(matrix(FOLDCL_F32, 1003, 33, 2)),
        median(matrix(FOLDCL_F32, 64, 1003, 1)),
        quantiles(matrix(FOLDCL_F16, 37, 4096, 2), FOLDCL_METHOD_MIDPOINT),
        quantiles(matrix(FOLDCL_I64, 5003, 37, 1), FOLDCL_METHOD_NEAREST),
        median(matrix(FOLDCL_F32, 20011, 37, 1)),
        median(matrix(FOLDCL_F32, 1, 1000002, 0)),
    };
    for (size_t i = 0; i < COUNT_OF(trials) * COUNT_OF(kinds); i++) {
        trial_t trial = trials[i / COUNT_OF(kinds)];
        trial.data = kinds[i % COUNT_OF(kinds)];
        selftest_try(t, trial, false);
    }
}

static void test_left_out(selftest_t *t)
{
    trial_t trial = quantiles(matrix(FOLDCL_F64, 37, 1003, 2), FOLDCL_METHOD_LOWER);
    trial.data = DATA_GAPS;
    trial.outputs[0].skip_nan = true;
    trial.where = MASK_CAUSAL;
    selftest_try(t, trial, !t->info.fp64);
    selftest_try(t, segmented(quantiles(matrix(FOLDCL_U8, 3, 70001, 2), FOLDCL_METHOD_HIGHER)),
                 false);
}

static void test_streamed(selftest_t *t)
{
    trial_t trial = quantiles(matrix(FOLDCL_F32, 2, 200003, 2), FOLDCL_METHOD_LINEAR);
    trial.way = BY_HOST;
    trial.stream.max_memory = 1 << 18;
    selftest_try(t, trial, false);
}

static void test_shared(selftest_t *t)
{
    trial_t trial = matrix(FOLDCL_F32, 5, 20011, 2);
    trial.outputs[trial.output_count++] = (trial_output){FOLDCL_TOPK, .k = 70};
    selftest_try(t, segmented(trial), false);
    trial.outputs[trial.output_count++] = (trial_output){FOLDCL_LOGSUMEXP};
    selftest_try(t, median(trial), false);
}

void selftest_select(selftest_t *t)
{
    selftest_quantiles(t);
    test_lengths(t);
    test_left_out(t);
    test_streamed(t);
    test_shared(t);
}
