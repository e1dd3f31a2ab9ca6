/* Exact sums and means, against integer arithmetic. Each must match to the bit,
 * so all devices, plans and orders that pass agree with each other. */
#include "big_sum.h"
#include "support.h"

#include <math.h>

enum { ROWS = 64, LENGTH = 200 };

typedef struct {
    foldcl_dtype dtype;
    int precision, most;
} format_t;

static const format_t formats[] = {
    {FOLDCL_F16, 11, 15}, {FOLDCL_BF16, 8, 127}, {FOLDCL_F32, 24, 127}, {FOLDCL_F64, 53, 1023}};

/* Pairs of any exponents that cancel, around a few terms whose sum is at, or a
 * denormal away from, a halfway point. The first rows are at the ends of the range. */
static void fill_row(const format_t *f, int row, uint64_t *seed, double *x)
{
    const int least = 2 - f->most - f->precision;
    const int exponent = row < 8    ? f->most
                         : row < 16 ? 2 - f->most + row % 2
                                    : 2 - f->most + random_below(seed, 2 * f->most - 1);
    const double ulp = ldexp(1, exponent - f->precision + 1);
    x[0] = row < 8 ? ldexp(2, exponent) - ulp : ldexp(1, exponent) + ulp * random_below(seed, 4);
    x[1] = ulp / 2;
    x[2] = ldexp(random_below(seed, 3) - 1, least);
    x[3] = row == 16 ? -x[0] : 0;
    for (int i = 4; i < LENGTH; i += 2) {
        const int spread = row % 3 ? 2 * f->most + f->precision - 2 : 6;
        const int place =
            row % 3 ? least + random_below(seed, spread) : exponent - random_below(seed, spread);
        x[i] = number_round(f->dtype, ldexp(1 + random_below(seed, 1000) / 1024.0, place));
        x[i + 1] = -x[i];
    }
    for (int i = 0; i < LENGTH; i++) {
        const int other = i + random_below(seed, LENGTH - i);
        const double moved = x[other];
        x[other] = x[i];
        x[i] = row % 2 ? -moved : moved;
    }
}

static trial_t hard_rows(const format_t *f, uint64_t seed)
{
    static uint64_t elements[ROWS * LENGTH];
    for (int row = 0; row < ROWS; row++) {
        double x[LENGTH];
        fill_row(f, row, &seed, x);
        for (int i = 0; i < LENGTH; i++)
            number_set(elements, f->dtype, row * LENGTH + i, x[i]);
    }
    trial_t trial = matrix(f->dtype, ROWS, LENGTH, ALONG_ROWS);
    trial.elements = elements;
    return with(trial, {FOLDCL_SUM, f->dtype, .exact = true},
                {FOLDCL_MEAN, f->dtype, .exact = true});
}

static void the_reference_rounds_halfway_cases_to_even(void **state)
{
    (void)state;
    const struct {
        double terms[3];
        int64_t divisor;
        double rounded;
    } cases[] = {{{0x1p24, 1}, 1, 0x1p24},
                 {{0x1p24, 3}, 1, 0x1p24 + 4},
                 {{-0x1p24, -1, -0x1p-1074}, 1, -0x1p24 - 2},
                 {{0x1p1000, 0x1p-149, -0x1p1000}, 2, 0},
                 {{0x1p-148, 0x1p-149}, 2, 0x1p-148},
                 {{1}, 3, 1.0F / 3},
                 {{0x1.fffffep127, 0x1p103}, 1, INFINITY},
                 {{0x1.fffffep127, 0x1p103, -1}, 1, 0x1.fffffep127}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        big_sum sum = {{0}};
        for (int t = 0; t < 3; t++)
            big_add(&sum, cases[i].terms[t]);
        assert_true(big_round(sum, cases[i].divisor, FOLDCL_F32) == cases[i].rounded);
    }
}

static void every_type_on_halfway_cancelling_wide_and_special_data(void **state)
{
    foldcl_context *context = *state;
    for (size_t f = 0; f < COUNT_OF(formats) - !context->info.fp64; f++) {
        for (uint64_t seed = 0; seed < 8; seed++)
            expect(context, hard_rows(&formats[f], seed));
        trial_t trial = hard_rows(&formats[f], 0);
        trial.elements = NULL;
        for (trial.data = DATA_RANDOM; trial.data < DATA_KINDS; trial.data++)
            expect(context, trial);
    }
}

static void under_every_plan(void **state)
{
    const foldcl_choices plans[] = {
        {FOLDCL_STRATEGY_WORK_ITEM, .vector = 1, .splits = 7},
        {.merge = FOLDCL_MERGE_AT_END, .vector = 4, .unroll = 2},
        {.merge = FOLDCL_MERGE_EACH_STEP, .vector = 1, .unroll = 3},
        {.merge = FOLDCL_MERGE_SUBGROUPS, .vector = 2, .unroll = 1, .splits = 2},
        {.merge = FOLDCL_MERGE_TREE, .output_vectors = FOLDCL_ON, .vector = 2, .unroll = 2}};
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        trial_t trial = hard_rows(&formats[2], i);
        trial.output_count = 1;
        trial.choices = plans[i];
        expect(*state, trial);
    }
}

/* Rounding to f32 on the way would be a second rounding. */
static void into_other_types_and_without_nan(void **state)
{
    foldcl_context *context = *state;
    trial_t trial = hard_rows(&formats[context->info.fp64 ? 3 : 2], 1);
    trial.choices = (foldcl_choices){.vector = 1, .unroll = 2};
    trial = with(trial, {FOLDCL_SUM, FOLDCL_F16, .exact = true},
                 {FOLDCL_MEAN, FOLDCL_F32, .skip_nan = true, .exact = true});
    expect(context, trial);
    static double elements[ROWS * LENGTH];
    const double terms[] = {2048, 1, 0x1p-40};
    for (int i = 0; i < 3; i++)
        number_set(elements, trial.dtype, i, terms[i]);
    trial.elements = elements;
    expect(context, trial);
    trial.elements = NULL;
    trial.data = DATA_GAPS;
    expect(context, trial);
}

static void streamed_and_in_parts(void **state)
{
    trial_t trial = hard_rows(&formats[2], 2);
    trial.output_count = 1;
    trial.choices.vector = 1;
    trial.way = BY_STATES;
    expect(*state, trial);
    trial.way = BY_HOST;
    trial.stream.max_memory = 1500;
    expect(*state, trial);
}

static void what_cannot_be_exact_is_refused(void **state)
{
    const trial_t trials[] = {
        with(matrix(FOLDCL_F32, 2, 2, 0), {FOLDCL_VAR, .exact = true}),
        with(matrix(FOLDCL_F32, 2, 2, 0), {FOLDCL_SUM, FOLDCL_I32, .exact = true}),
        with(matrix(FOLDCL_I32, 2, 2, 0), {FOLDCL_MEAN, FOLDCL_F32, .exact = true})};
    foldcl_error error;
    for (size_t i = 0; i < COUNT_OF(trials); i++)
        expect_refusal(trial_try(*state, &trials[i], &error), &error, FOLDCL_ERROR_INVALID,
                       "exact");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_rounds_halfway_cases_to_even),
        cmocka_unit_test(every_type_on_halfway_cancelling_wide_and_special_data),
        cmocka_unit_test(under_every_plan),
        cmocka_unit_test(into_other_types_and_without_nan),
        cmocka_unit_test(streamed_and_in_parts),
        cmocka_unit_test(what_cannot_be_exact_is_refused),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
