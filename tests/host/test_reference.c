/* The checks themselves: known answers, and wrong results that they must catch. */
#include "reference.h"
#include "support.h"

#include <math.h>

static void narrow_floats_round_to_nearest_even(void **state)
{
    (void)state;
    assert_true(number_round(FOLDCL_F16, 2049) == 2048);
    assert_true(number_round(FOLDCL_F16, 2051) == 2052);
    assert_true(number_round(FOLDCL_F16, 65519) == 65504);
    assert_true(number_round(FOLDCL_F16, 65520) == INFINITY);
    assert_true(number_round(FOLDCL_F16, -0x1.8p-24L) == -0x1p-23L);
    assert_true(number_round(FOLDCL_BF16, 257) == 256);
    assert_true(number_round(FOLDCL_BF16, 259) == 260);
    assert_true(number_round(FOLDCL_I8, -300) == -128);
}

static void the_tolerance_of_a_sum_is_the_documented_one(void **state)
{
    (void)state;
    const float data[] = {1, -2, 5};
    const slice_t slice = {data, FOLDCL_F32, 1, {3}, {1}, .length = 3};
    const answer_t sum = reference_reduce(&slice, &(foldcl_output){FOLDCL_SUM});
    assert_true(sum.value == 4 && sum.tolerance == 32 * 0x1p-24L * 8);
    assert_true(reference_accepts(&sum, FOLDCL_F32, 4 + 0x1p-16L));
    assert_false(reference_accepts(&sum, FOLDCL_F32, 4 + 0x1p-15L));
    assert_false(reference_accepts(&sum, FOLDCL_F32, NAN));
}

/* Changes one element of a correct result, relative to its first. */
static void expect_caught(foldcl_context *context, int64_t element, const char *words)
{
    trial_t trial = matrix(FOLDCL_F32, 3, 1000, ALONG_ROWS);
    trial.way = BY_HOST;
    trial_input input;
    trial_run run;
    foldcl_error error;
    expect_ok(trial_input_open(context, &trial, trial_span(&trial), &input, &error), &error);
    expect_ok(trial_open(context, &trial, &input, &run, &error), &error);
    expect_refusal(trial_verify(&run, 0, &error), &error, TRIAL_MISMATCH, "slice 0");
    expect_ok(trial_execute(&run, NULL, &error), &error);
    expect_ok(trial_verify(&run, 0, &error), &error);
    ((float *)run.outputs[0].values.data)[run.outputs[0].values.offset + element] += 0.01F;
    expect_refusal(trial_verify(&run, 0, &error), &error, TRIAL_MISMATCH, words);
    trial_close(&run);
    trial_input_close(&input);
}

static void unwritten_wrong_and_stray_results_are_caught(void **state)
{
    expect_caught(*state, 2, "slice 2");
    expect_caught(*state, 3, "outside");
    expect_caught(*state, -1, "outside");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narrow_floats_round_to_nearest_even),
        cmocka_unit_test(the_tolerance_of_a_sum_is_the_documented_one),
        cmocka_unit_test(unwritten_wrong_and_stray_results_are_caught),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
