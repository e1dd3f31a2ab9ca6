/* The trials of foldcl selftest for scans. On a GPU, each of the family's methods gets some. */
#include "selftest.h"

static trial_t scan_of(trial_t trial, trial_output output)
{
    trial.scan.is_set = true;
    trial.outputs[trial.output_count++] = output;
    return trial;
}

void selftest_some_scans(selftest_t *t)
{
    selftest_try(t, scan_of(matrix(FOLDCL_F32, 3, 100003, 2), (trial_output){FOLDCL_SUM}), false);
}

/* Short and long rows, a few long columns, many of them, and a stack. */
static void test_shapes(selftest_t *t)
{
    static const int64_t shapes[][3] = {{5003, 33, 2},  {101, 4096, 2}, {1, 5000011, 2},
                                        {300007, 3, 1}, {20011, 19, 1}, {2003, 500, 1},
                                        {64, 20000, 1}, {2, 100003, 1}};
    for (size_t i = 0; i < 3 * COUNT_OF(shapes); i++) {
        const int64_t *shape = shapes[i / 3];
        trial_t trial =
            matrix(i % 3 == 2 ? FOLDCL_I16 : FOLDCL_F32, shape[0], shape[1], (uint32_t)shape[2]);
        trial = scan_of(trial, (trial_output){i % 3 == 2 ? FOLDCL_ARGMAX : FOLDCL_SUM});
        trial.scan.exclusive = trial.scan.reverse = trial.scan.in_place = i % 3 == 1;
        trial.choices.exchange = i % 3 == 1 ? FOLDCL_EXCHANGE_LOCAL : FOLDCL_EXCHANGE_AUTO;
        trial.data = i % 3 == 2 ? DATA_ASCENDING : DATA_OFFSET;
        selftest_try(t, trial, false);
    }
}

static void test_operators(selftest_t *t)
{
    static const trial_output pairs[][2] = {
        {{FOLDCL_MEAN, .skip_nan = true}, {FOLDCL_STD, .skip_nan = true, .correction = 1}},
        {{FOLDCL_LOGSUMEXP, FOLDCL_BF16}, {FOLDCL_COUNT}},
        {{FOLDCL_ARGMAX, .own = OWN_PLAIN},
         {FOLDCL_MIN, .indices = FOLDCL_I32, .last_index = true}},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(pairs); i++) {
        const trial_t shape =
            i % 2 ? matrix(FOLDCL_F32, 301, 100, 1) : matrix(FOLDCL_F32, 3, 50021, 2);
        trial_t trial = scan_of(scan_of(shape, pairs[i / 2][0]), pairs[i / 2][1]);
        trial.data = pairs[i / 2][0].skip_nan ? DATA_GAPS : DATA_TIES;
        selftest_try(t, trial, false);
    }
}

static void test_features(selftest_t *t)
{
    trial_t trial =
        scan_of(matrix(FOLDCL_F16, 2, 300007, 2), (trial_output){FOLDCL_SUM, FOLDCL_F32});
    trial.lengths = LENGTHS_ONE_HUGE;
    trial.segments = 3000;
    selftest_try(t, trial, false);
    trial.scan.reverse = true;
    trial.map = MAP_DOT;
    trial.where = MASK_CAUSAL;
    selftest_try(t, trial, false);
    trial.way = BY_HOST;
    trial.stream.max_memory = 1 << 20;
    selftest_try(t, trial, false);
}

void selftest_scans(selftest_t *t)
{
    test_shapes(t);
    test_operators(t);
    test_features(t);
}
