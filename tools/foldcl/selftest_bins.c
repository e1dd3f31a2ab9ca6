/* The trials of foldcl selftest by label, and for histograms. On a GPU, each of the family's
 * methods gets some. */
#include "selftest.h"

static trial_t by(trial_t trial, trial_grouping grouping, int64_t count)
{
    trial.bins = (trial_bins){grouping, count};
    return trial;
}

static trial_t and_op(trial_t trial, trial_output output)
{
    trial.outputs[trial.output_count++] = output;
    return trial;
}

static trial_t histogram(trial_t trial, int64_t count, double low, double high)
{
    trial.bins = (trial_bins){HISTOGRAM_EQUAL, count, low, high};
    return and_op(trial, (trial_output){FOLDCL_SIZE});
}

void selftest_some_bins(selftest_t *t)
{
    selftest_try(t,
                 by(and_op(matrix(FOLDCL_F32, 301, 1003, 0), (trial_output){FOLDCL_SUM}),
                    LABELS_STRAY, 1000),
                 false);
    selftest_try(t, histogram(matrix(FOLDCL_U8, 300007, 3, 1), 256, 0, 256), false);
}

static void test_histograms(selftest_t *t)
{
    for (int channels = 1; channels <= 5; channels++) {
        trial_t trial = histogram(matrix(FOLDCL_U8, 200003, channels, 1), 100, 3, 250);
        trial.padding = channels;
        selftest_try(t, trial, false);
    }
    selftest_try(t, histogram(matrix(FOLDCL_U16, 1, 2000003, 0), 65536, 0, 65536), false);
    trial_t trial = histogram(matrix(FOLDCL_F32, 7, 100003, 2), 1000, -2.5, 2.5);
    selftest_try(t, trial, false);
    trial.data = DATA_TIES;
    selftest_try(t, trial, false);
    trial.data = DATA_SPECIAL;
    trial.bins.grouping = HISTOGRAM_EDGES;
    trial.where = MASK_INPUT;
    selftest_try(t, and_op(trial, (trial_output){FOLDCL_SUM, .of = MAP_WEIGHT}), false);
}

/* Each set of operators meets few labels, blobs, and more labels than local memory holds. */
static void test_labels(selftest_t *t)
{
    static const trial_output sets[][3] = {
        {{FOLDCL_SUM}, {FOLDCL_MEAN, .skip_nan = true}, {FOLDCL_ARGMAX}},
        {{FOLDCL_SIZE}, {FOLDCL_MEAN, .of = MAP_COLUMN}, {FOLDCL_MIN, .of = MAP_ROW}},
        {{FOLDCL_STD}, {FOLDCL_ARGMAX, .own = OWN_PLAIN}, {FOLDCL_LOGSUMEXP}},
    };
    static const trial_bins kinds[] = {
        {LABELS_RANDOM, 5}, {LABELS_BLOBS, 3000}, {LABELS_STRAY, 70001}};
    for (size_t i = 0; i < COUNT_OF(sets) * COUNT_OF(kinds); i++) {
        trial_t trial = matrix(FOLDCL_F32, 701, 1003, 0);
        for (size_t o = 0; o < COUNT_OF(sets[0]); o++)
            trial = and_op(trial, sets[i / COUNT_OF(kinds)][o]);
        trial.bins = kinds[i % COUNT_OF(kinds)];
        trial.data = i % 2 ? DATA_SPECIAL : DATA_CANCELLING;
        selftest_try(t, trial, false);
    }
}

static void test_features(selftest_t *t)
{
    trial_t trial =
        by(and_op(matrix(FOLDCL_F64, 5003, 37, 1), (trial_output){FOLDCL_MEAN, .exact = true}),
           LABELS_RANDOM, 30);
    trial.bins.labels = (trial_operand){FOLDCL_I64, 2};
    trial.data = DATA_WIDE;
    selftest_try(t, trial, !t->info.fp64);
    trial =
        by(and_op(matrix(FOLDCL_U16, 3, 100003, 2), (trial_output){FOLDCL_VAR}), LABELS_STRAY, 300);
    selftest_try(t, and_op(trial, (trial_output){FOLDCL_MEDIAN}), false);
    trial.dtype = FOLDCL_F32;
    trial.outputs[0].op = FOLDCL_MEAN;
    trial.way = BY_STATES;
    selftest_try(t, trial, false);
    trial.way = BY_HOST;
    trial.stream.max_memory = 1 << 20;
    selftest_try(t, and_op(trial, (trial_output){FOLDCL_MEDIAN}), false);
}

void selftest_bins(selftest_t *t)
{
    selftest_some_bins(t);
    test_histograms(t);
    test_labels(t);
    test_features(t);
}
