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
    assert_true(number_round(FOLDCL_F16, -0x1.8p-24) == -0x1p-23);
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
    assert_true(sum.value.high == 4 && sum.tolerance == 32 * 0x1p-24 * 8);
    assert_true(reference_accepts(&sum, FOLDCL_F32, (number_t){4 + 0x1p-16}));
    assert_false(reference_accepts(&sum, FOLDCL_F32, (number_t){4 + 0x1p-15}));
    assert_false(reference_accepts(&sum, FOLDCL_F32, (number_t){NAN}));
}

static answer_t answer_to(foldcl_op op, foldcl_dtype dtype, const void *data, int64_t length)
{
    const slice_t slice = {data, dtype, 1, {length}, {1}, .length = length};
    return reference_reduce(&slice, &(foldcl_output){op, {.dtype = FOLDCL_F64}});
}

static bool accepts_real(answer_t answer, double got)
{
    return reference_accepts(&answer, FOLDCL_F64, (number_t){got});
}

/* A double holds none of these integers. */
static void every_bit_of_a_64_bit_integer_counts(void **state)
{
    (void)state;
    const uint64_t data[] = {UINT64_MAX - 2, UINT64_MAX, UINT64_MAX - 1};
    const answer_t max = answer_to(FOLDCL_MAX, FOLDCL_U64, data, 3);
    assert_int_equal(max.index, 1);
    assert_true(reference_accepts(&max, FOLDCL_U64, number_of_bits(UINT64_MAX, false)));
    assert_false(reference_accepts(&max, FOLDCL_U64, number_of_bits(UINT64_MAX - 1, false)));
    assert_true(answer_to(FOLDCL_SUM, FOLDCL_U64, data, 3).bits == UINT64_MAX - 5);
    assert_true(answer_to(FOLDCL_VAR, FOLDCL_U64, data, 3).value.high == 2.0 / 3);
    const int64_t ends[] = {INT64_MAX, INT64_MIN, INT64_MIN + 1};
    assert_true(answer_to(FOLDCL_MAXABS, FOLDCL_I64, ends, 3).bits == UINT64_C(1) << 63);
    assert_true(answer_to(FOLDCL_SUM, FOLDCL_I64, ends, 3).bits == UINT64_C(1) << 63);
    /* Just above halfway between two floats, and exactly halfway once it is a double. */
    const uint64_t past_half = (UINT64_C(1) << 60) + (UINT64_C(1) << 36) + 1;
    assert_true(number_converted(FOLDCL_F32, number_of_bits(past_half, false)).high ==
                0x1p60 + 0x1p37);
}

static void doubles_are_reduced_beyond_their_own_range_and_precision(void **state)
{
    (void)state;
    const double huge[] = {3e300, 4e300}, tiny[] = {3e-300, 4e-300};
    assert_true(accepts_real(answer_to(FOLDCL_NORM2, FOLDCL_F64, huge, 2), 5e300));
    assert_false(accepts_real(answer_to(FOLDCL_NORM2, FOLDCL_F64, huge, 2), INFINITY));
    assert_true(accepts_real(answer_to(FOLDCL_STD, FOLDCL_F64, tiny, 2), 0.5e-300));
    assert_false(accepts_real(answer_to(FOLDCL_STD, FOLDCL_F64, tiny, 2), 0));
    const double cancelling[] = {1, 0x1p-70, -1};
    assert_true(answer_to(FOLDCL_SUM, FOLDCL_F64, cancelling, 3).value.high == 0x1p-70);
    /* Each of the last terms is 0.42 of the least denormal. */
    const double faint[] = {0, -745.3, -745.3, -745.3};
    assert_true(accepts_real(answer_to(FOLDCL_LOGSUMEXP, FOLDCL_F64, faint, 4), 0x1p-1074));
    assert_false(accepts_real(answer_to(FOLDCL_LOGSUMEXP, FOLDCL_F64, faint, 4), 0));
}

/* Changes one element of a correct result, relative to its first. */
static void expect_caught(foldcl_context *context, trial_t trial, int64_t element, float factor,
                          const char *words)
{
    trial.way = BY_HOST;
    trial_input input;
    trial_run run;
    foldcl_error error;
    expect_ok(trial_input_open(context, &trial, trial_span(&trial), &input, &error), &error);
    expect_ok(trial_open(context, &trial, &input, &run, &error), &error);
    expect_refusal(trial_verify(&run, 0, &error), &error, TRIAL_MISMATCH, "slice 0");
    expect_ok(trial_execute(&run, NULL, &error), &error);
    expect_ok(trial_verify(&run, 0, &error), &error);
    const foldcl_tensor *result =
        trial_applies(&trial) ? &run.apply.result : &run.outputs[0].values;
    ((float *)result->data)[result->offset + element] *= factor;
    expect_refusal(trial_verify(&run, 0, &error), &error, TRIAL_MISMATCH, words);
    trial_close(&run);
    trial_input_close(&input);
}

static void unwritten_wrong_and_stray_results_are_caught(void **state)
{
    const trial_t rows = matrix(FOLDCL_F32, 3, 1000, ALONG_ROWS);
    expect_caught(*state, rows, 2, 1.01F, "slice 2");
    expect_caught(*state, rows, 3, 2, "outside");
    expect_caught(*state, rows, -1, 2, "outside");
}

static void so_are_those_of_an_apply(void **state)
{
    const trial_t rows = matrix(FOLDCL_F32, 3, 16, ALONG_ROWS);
    for (foldcl_form form = FOLDCL_SOFTMAX; foldcl_form_name(form); form++)
        expect_caught(*state, applying(rows, form), 47, 1.01F, "slice 2");
    expect_caught(*state, applying(rows, FOLDCL_SOFTMAX), 48, 2, "outside");
    expect_caught(*state,
                  applying(with(rows, {FOLDCL_MAXABS, .no_values = true}), .then = THEN_QUANTISE),
                  20, 1.0001F, "slice 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narrow_floats_round_to_nearest_even),
        cmocka_unit_test(the_tolerance_of_a_sum_is_the_documented_one),
        cmocka_unit_test(every_bit_of_a_64_bit_integer_counts),
        cmocka_unit_test(doubles_are_reduced_beyond_their_own_range_and_precision),
        cmocka_unit_test(unwritten_wrong_and_stray_results_are_caught),
        cmocka_unit_test(so_are_those_of_an_apply),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
