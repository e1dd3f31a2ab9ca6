/* The trials of foldcl selftest that write a result for each element. */
#include "selftest.h"

#define FORMS 5

static trial_t with_form(trial_t trial, size_t number)
{
    const foldcl_form form = (foldcl_form)(FOLDCL_SOFTMAX + number % FORMS);
    trial.apply.form = form;
    trial.apply.weight = form == FOLDCL_LAYER_NORM || form == FOLDCL_RMS_NORM;
    trial.apply.bias = form == FOLDCL_LAYER_NORM;
    trial.operands[OPERAND_WEIGHT].broadcast = trial.operands[OPERAND_BIAS].broadcast =
        ~trial.axes & ((1U << trial.rank) - 1);
    return trial;
}

void selftest_forms(selftest_t *t)
{
    for (size_t form = 0; form < FORMS; form++)
        selftest_try(t, with_form(matrix(FOLDCL_F32, 37, 1000, 2), form), false);
}

/* A GPU has another way to read each of these. */
static void test_shapes(selftest_t *t)
{
    static const data_kind kinds[] = {DATA_RANDOM, DATA_SPECIAL, DATA_OFFSET, DATA_SCALED};
    const trial_t shapes[] = {
        matrix(FOLDCL_F16, 40001, 32, 2),
        matrix(FOLDCL_BF16, 6001, 197, 2),
        matrix(FOLDCL_F32, 50001, 7, 2),
        matrix(FOLDCL_BF16, 301, 4096, 2),
        matrix(FOLDCL_F16, 151, 8191, 2),
        matrix(FOLDCL_F32, 3, 400003, 2),
        matrix(FOLDCL_F32, 3001, 100, 1),
        {FOLDCL_BF16, 3, {3, 19, 8192}, .axes = 2},
        {FOLDCL_F16, 4, {33, 5, 14, 14}, .axes = 13},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
        trial_t trial = with_form(shapes[i / 2], i);
        for (size_t k = 0; k < COUNT_OF(kinds); k++) {
            trial.data = kinds[k];
            trial.apply.in_place = k % 2;
            selftest_try(t, trial, false);
        }
    }
}

/* A GPU has its largest groups for these. */
static void test_long_rows(selftest_t *t)
{
    trial_t held = with_form(matrix(FOLDCL_BF16, 9, 24576, 2), 2);
    selftest_try(t, held, false);
    held.data = DATA_OFFSET;
    selftest_try(t, held, false);
    selftest_try(t, with_form(matrix(FOLDCL_F32, 4 * (int64_t)t->info.compute_units, 32771, 2), 1),
                 false);
}

/* A group norm and a batch norm of small images, with a weight and a bias for each channel. */
static void test_channels(selftest_t *t)
{
    const int64_t images = 8 * (int64_t)t->info.compute_units + 300;
    const trial_t shapes[] = {{FOLDCL_F16, 4, {5, 8, 10, 225}, .axes = 12},
                              {FOLDCL_BF16, 4, {images, 2, 32, 49}, .axes = 9}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        trial_t trial = with_form(shapes[i], 2);
        trial.operands[OPERAND_WEIGHT].broadcast = trial.operands[OPERAND_BIAS].broadcast = 9;
        selftest_try(t, trial, false);
    }
}

static void test_features(selftest_t *t)
{
    trial_t trial = with_form(matrix(FOLDCL_F16, 300, 520, 2), 0);
    trial.where = MASK_CAUSAL;
    selftest_try(t, trial, false);
    trial.varies = true;
    trial.spare[1] = 1000;
    selftest_try(t, trial, false);

    trial = with_form(matrix(FOLDCL_F32, 1, 70001, 2), 1);
    trial.segments = 401;
    for (trial.lengths = LENGTHS_UNIFORM; trial.lengths < LENGTHS_KINDS; trial.lengths++)
        selftest_try(t, trial, false);

    trial = with_form(matrix(FOLDCL_F32, 2, 400003, 2), 2);
    trial.way = BY_HOST;
    trial.stream.max_memory = 2 << 20;
    selftest_try(t, trial, false);
}

static void test_general_form(selftest_t *t)
{
    trial_t trial = matrix(FOLDCL_BF16, 40001, 32, 2);
    trial.outputs[trial.output_count++] = (trial_output){FOLDCL_MAXABS};
    trial.apply = (trial_apply){.then = THEN_QUANTISE, .dtype = FOLDCL_F8E4M3};
    selftest_try(t, trial, false);
    for (uint32_t axes = 1; axes <= 3; axes++) {
        trial = matrix(FOLDCL_F32, 301, 1003, axes);
        trial.outputs[trial.output_count++] = (trial_output){FOLDCL_MEAN};
        trial.outputs[trial.output_count++] = (trial_output){FOLDCL_STD};
        trial.apply.then = THEN_STANDARDISE;
        selftest_try(t, trial, false);
    }
}

void selftest_applies(selftest_t *t)
{
    selftest_forms(t);
    test_shapes(t);
    test_long_rows(t);
    test_channels(t);
    test_features(t);
    test_general_form(t);
}
