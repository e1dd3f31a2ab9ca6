/* Results that fit their type, from data at the ends of its range: through every kind of plan, and
 * through splits, segments and states. */
#include "support.h"

static void expect_whole_range(foldcl_context *context, trial_t trial, foldcl_dtype into,
                               bool skip_nan)
{
    trial = with(trial, {FOLDCL_PROD}, {FOLDCL_MEAN}, {FOLDCL_STD}, {FOLDCL_VAR, .correction = 1},
                 {FOLDCL_NORM1}, {FOLDCL_SUMSQ}, {FOLDCL_LOGSUMEXP});
    for (int i = 0; i < trial.output_count; i++) {
        trial.outputs[i].dtype = into;
        trial.outputs[i].skip_nan = skip_nan;
    }
    for (trial.data = DATA_SCALED; trial.data < DATA_KINDS; trial.data++)
        for (trial.seed = 0; trial.seed < 8; trial.seed++)
            expect(context, trial);
}

static trial_t lean(foldcl_dtype dtype, int64_t rows, int64_t columns, uint32_t axes)
{
    trial_t trial = matrix(dtype, rows, columns, axes);
    trial.choices = (foldcl_choices){FOLDCL_STRATEGY_WORK_ITEM, .vector = 2, .unroll = 2};
    return trial;
}

static void rows_and_columns_in_splits(void **state)
{
    trial_t rows = lean(FOLDCL_F32, 40, 301, ALONG_ROWS),
            columns = lean(FOLDCL_BF16, 301, 40, DOWN_COLUMNS);
    rows.choices.splits = columns.choices.splits = 5;
    expect_whole_range(*state, rows, FOLDCL_F32, false);
    expect_whole_range(*state, columns, FOLDCL_F32, true);
}

static void slices_of_one_block(void **state)
{
    expect_whole_range(*state, matrix(FOLDCL_F32, 3, 500, DOWN_COLUMNS), FOLDCL_F32, false);
}

static void f64_and_f32_into_f64(void **state)
{
    if (!((foldcl_context *)*state)->info.fp64)
        skip_because("the device has no fp64");
    trial_t trial = lean(FOLDCL_F64, 40, 301, ALONG_ROWS);
    trial.choices.splits = 5;
    expect_whole_range(*state, trial, FOLDCL_F64, false);
    expect_whole_range(*state, lean(FOLDCL_F32, 9, 100, DOWN_COLUMNS), FOLDCL_F64, false);
}

static void teams_with_idle_lanes(void **state)
{
    trial_t trial = lean(FOLDCL_F32, 20, 45, ALONG_ROWS);
    trial.choices.strategy = FOLDCL_STRATEGY_WORK_GROUP;
    trial.choices.group_size = trial.choices.lanes = 32;
    expect_whole_range(*state, trial, FOLDCL_F32, false);
}

static void segments(void **state)
{
    trial_t trial = lean(FOLDCL_F32, 1, 3000, ALONG_ROWS);
    trial.lengths = LENGTHS_POWER_LAW;
    trial.segments = 70;
    trial.choices.splits = 9;
    expect_whole_range(*state, trial, FOLDCL_F32, false);
}

static void states_that_are_saved_and_merged(void **state)
{
    trial_t trial = lean(FOLDCL_F32, 20, 301, ALONG_ROWS);
    trial.way = BY_STATES;
    expect_whole_range(*state, trial, FOLDCL_F32, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_and_columns_in_splits),
        cmocka_unit_test(slices_of_one_block),
        cmocka_unit_test(f64_and_f32_into_f64),
        cmocka_unit_test(teams_with_idle_lanes),
        cmocka_unit_test(segments),
        cmocka_unit_test(states_that_are_saved_and_merged),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
