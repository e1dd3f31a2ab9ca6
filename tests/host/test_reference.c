/* The checks themselves: known answers, and wrong results that they must catch. */
#include "reference_quantile.h"
#include "support.h"

#include <float.h>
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

static answer_t quantile_of(foldcl_dtype dtype, const void *data, int64_t length,
                            foldcl_output output, bool fp64)
{
    const slice_t slice = {data, dtype, 1, {length}, {1}, .length = length};
    output.op = output.q ? FOLDCL_QUANTILE : FOLDCL_MEDIAN;
    output.q_count = output.q != NULL;
    answer_t answer;
    assert_true(reference_quantiles(&slice, &output, fp64, &answer));
    return answer;
}

static double quantile(const double *data, int64_t length, double q, foldcl_method method)
{
    const foldcl_output output = {.method = method, .q = &q};
    return quantile_of(FOLDCL_F64, data, length, output, true).value.high;
}

static double median(foldcl_dtype dtype, const void *data, int64_t length, bool skip_nan)
{
    return quantile_of(dtype, data, length, (foldcl_output){.skip_nan = skip_nan}, true).value.high;
}

static void each_method_gives_what_numpy_does(void **state)
{
    (void)state;
    const double data[] = {40, -10, 0, 80, 20};
    static const double wanted[][6] = {/* q, linear, lower, higher, nearest, midpoint */
                                       {0, -10, -10, -10, -10, -10}, {0.125, -5, -10, 0, -10, -5},
                                       {0.375, 10, 0, 20, 20, 10},   {0.5, 20, 20, 20, 20, 20},
                                       {0.8125, 50, 40, 80, 40, 60}, {0.9375, 70, 40, 80, 80, 60},
                                       {1, 80, 80, 80, 80, 80}};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        for (foldcl_method method = FOLDCL_METHOD_LINEAR; trial_method_name(method); method++)
            assert_true(quantile(data, 5, wanted[i][0], method) == wanted[i][1 + method]);
}

static void quantiles_of_special_values(void **state)
{
    (void)state;
    const double gap[] = {1, NAN, 4}, ends[] = {-INFINITY, INFINITY, 3},
                 top[] = {DBL_MAX, 0x1p1023};
    assert_true(isnan(median(FOLDCL_F64, gap, 3, false)) &&
                median(FOLDCL_F64, gap, 3, true) == 2.5);
    assert_true(isnan(median(FOLDCL_F64, gap, 0, false)) &&
                isnan(median(FOLDCL_F64, ends, 2, true)));
    assert_true(quantile(ends, 3, 0.9, FOLDCL_METHOD_LINEAR) == INFINITY);
    assert_true(quantile(ends, 3, 0.5, FOLDCL_METHOD_LINEAR) == 3);
    assert_true(median(FOLDCL_F64, top, 2, false) == 0x1.8p1023);
    assert_true(quantile((double[]){DBL_MAX, -DBL_MAX}, 2, 0.5, FOLDCL_METHOD_LINEAR) == 0);
    const int64_t widest[] = {INT64_MAX, INT64_MIN, INT64_MAX - 1};
    const foldcl_output lower = {.method = FOLDCL_METHOD_LOWER}, quarter = {.q = &(double){0.25}};
    assert_true(quantile_of(FOLDCL_I64, widest, 3, lower, true).bits == INT64_MAX - 1);
    assert_true(quantile_of(FOLDCL_I64, widest, 2, quarter, true).value.high == -0x1p62);
}

static void a_quantile_has_a_tolerance_only_without_fp64(void **state)
{
    (void)state;
    const float data[] = {1, 2};
    const foldcl_output quarter = {.q = &(double){0.25}};
    const answer_t wide = quantile_of(FOLDCL_F32, data, 2, quarter, true),
                   narrow = quantile_of(FOLDCL_F32, data, 2, quarter, false);
    assert_true(accepts_real(wide, 1.25));
    assert_false(accepts_real(wide, 1.25 + 0x1p-52));
    assert_true(accepts_real(narrow, 1.25 + 0x1p-23));
    assert_false(accepts_real(narrow, 1.25 + 0x1p-20));
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void selection_agrees_with_a_whole_sort(void **state)
{
    (void)state;
    enum { LENGTH = 4097, STEPS = 8 };
    static float data[LENGTH];
    const slice_t slice = {data, FOLDCL_F32, 1, {LENGTH}, {1}, .length = LENGTH};
    double q[STEPS + 1];
    for (int i = 0; i <= STEPS; i++)
        q[i] = (double)i / STEPS;
    const foldcl_output output = {FOLDCL_QUANTILE, .q_count = STEPS + 1, .q = q};
    for (data_kind kind = DATA_RANDOM; kind < DATA_KINDS; kind++) {
        if (kind == DATA_SPECIAL || kind == DATA_GAPS)
            continue;
        answer_t answers[STEPS + 1];
        data_fill(data, FOLDCL_F32, LENGTH, kind, LENGTH, 1);
        assert_true(reference_quantiles(&slice, &output, true, answers));
        qsort(data, LENGTH, sizeof *data, compare_floats);
        for (int i = 0; i <= STEPS; i++)
            assert_true(answers[i].value.high == data[i * (LENGTH - 1) / STEPS]);
    }
}

/* Long slices of narrow integers are counted, and wider ones sorted. */
static void counting_agrees_with_selection(void **state)
{
    (void)state;
    enum { LENGTH = 100002 };
    static int16_t narrow[LENGTH];
    static int32_t wide[LENGTH];
    static const foldcl_dtype types[] = {FOLDCL_I16, FOLDCL_U16};
    static const double qs[] = {0, 0.01, 0.5, 0.77, 1};
    data_fill(narrow, FOLDCL_I16, LENGTH, DATA_RANDOM, LENGTH, 1);
    for (size_t t = 0; t < COUNT_OF(types); t++) {
        for (int i = 0; i < LENGTH; i++)
            wide[i] = (int32_t)number_get(narrow, types[t], i);
        for (const double *q = qs; q < qs + COUNT_OF(qs); q++) {
            const foldcl_output output = {.q = q};
            assert_true(quantile_of(types[t], narrow, LENGTH, output, true).value.high ==
                        quantile_of(FOLDCL_I32, wide, LENGTH, output, true).value.high);
        }
    }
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

static void so_are_those_of_a_later_q(void **state)
{
    static const double q[] = {0.25, 0.6};
    const trial_t rows =
        with(matrix(FOLDCL_F32, 3, 16, ALONG_ROWS), {FOLDCL_QUANTILE, .q_count = 2, .q = q});
    expect_caught(*state, rows, 5, 1 + FLT_EPSILON, "slice 2, rank 1");
    expect_caught(*state, rows, 6, 2, "outside");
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
        cmocka_unit_test(each_method_gives_what_numpy_does),
        cmocka_unit_test(quantiles_of_special_values),
        cmocka_unit_test(a_quantile_has_a_tolerance_only_without_fp64),
        cmocka_unit_test(selection_agrees_with_a_whole_sort),
        cmocka_unit_test(counting_agrees_with_selection),
        cmocka_unit_test(unwritten_wrong_and_stray_results_are_caught),
        cmocka_unit_test(so_are_those_of_a_later_q),
        cmocka_unit_test(so_are_those_of_an_apply),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
