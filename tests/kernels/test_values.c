/* Every type, and the values that break reductions: NaN, infinities, ties,
 * extremes, and data equal to an identity. */
#include "support.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const foldcl_choices short_blocks[] = {
    {FOLDCL_STRATEGY_WORK_ITEM, .vector = 4, .unroll = 2, .splits = 2},
    {FOLDCL_STRATEGY_SUBGROUP, .vector = 4, .unroll = 2},
    {FOLDCL_STRATEGY_WORK_GROUP, .vector = 2, .unroll = 2},
};

static const foldcl_choices shortest_blocks = {FOLDCL_STRATEGY_WORK_ITEM, .vector = 2, .unroll = 2};

static trial_t statistics(trial_t trial, bool skip)
{
    trial = with(trial, {FOLDCL_SUM}, {FOLDCL_MEAN}, {FOLDCL_MIN}, {FOLDCL_MAXABS}, {FOLDCL_ARGMIN},
                 {FOLDCL_ARGMAX}, {FOLDCL_ALL}, {FOLDCL_COUNT}, {FOLDCL_VAR, .correction = 1},
                 {FOLDCL_SUMSQ}, {FOLDCL_NORM2}, {FOLDCL_LOGSUMEXP});
    for (int i = 0; i < trial.output_count; i++)
        trial.outputs[i].skip_nan = skip;
    return trial;
}

/* The later kinds are for test_range.c: a plain sum overflows on them. */
static void expect_every_kind(foldcl_context *context, trial_t trial)
{
    for (trial.data = DATA_RANDOM; trial.data < DATA_WIDE; trial.data++)
        expect(context, trial);
}

static void every_type_with_every_kind_of_data(void **state)
{
    const foldcl_context *context = *state;
    for (foldcl_dtype dtype = FOLDCL_BOOL; dtype <= (context->info.fp64 ? FOLDCL_F64 : FOLDCL_F32);
         dtype++) {
        trial_t trial =
            statistics(matrix(dtype, 45, 67, dtype % 2 ? ALONG_ROWS : DOWN_COLUMNS), false);
        trial.choices = shortest_blocks;
        expect_every_kind(*state, trial);
    }
}

static void integer_products_wrap(void **state)
{
    static const foldcl_dtype dtypes[] = {FOLDCL_I8, FOLDCL_U64};
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        trial_t trial =
            with(matrix(dtypes[i], 5, 301, ALONG_ROWS), {FOLDCL_PROD}, {FOLDCL_NORM1, FOLDCL_U64});
        trial.data = DATA_FACTORS;
        expect(*state, trial);
    }
}

static void every_output_type_from_integers_and_reals(void **state)
{
    const foldcl_context *context = *state;
    for (int real = 0; real < 2; real++) {
        trial_t trial = matrix(real ? FOLDCL_F32 : FOLDCL_I32, 3, 99, DOWN_COLUMNS);
        trial.choices = short_blocks[0];
        trial.output_count = context->info.fp64 ? 13 : 12;
        for (int i = 0; i < trial.output_count; i++)
            trial.outputs[i] = (trial_output){FOLDCL_MAX, (foldcl_dtype)(FOLDCL_BOOL + i)};
        expect_every_kind(*state, trial);
    }
}

/* Rows of one value each, but for one place, and then the same as columns. */
static void expect_special_slices(foldcl_context *context, trial_t trial)
{
    static const float fills[] = {NAN, INFINITY, -INFINITY, 0, -0.0F, 1, -3e18F, 1e-18F};
    enum { KINDS = COUNT_OF(fills), SLICES = KINDS * KINDS, LENGTH = 33 };
    static float data[SLICES * LENGTH];
    const bool rows = trial.axes == ALONG_ROWS;
    for (int s = 0; s < SLICES; s++)
        for (int i = 0; i < LENGTH; i++)
            data[rows ? s * LENGTH + i : i * SLICES + s] =
                fills[i == s % LENGTH ? s % KINDS : s / KINDS];
    trial.shape[!rows] = SLICES;
    trial.shape[rows] = LENGTH;
    trial.elements = data;
    expect(context, trial);
}

static void special_values_under_every_strategy(void **state)
{
    for (int i = 0; i < 6; i++) {
        trial_t trial =
            statistics(matrix(FOLDCL_F32, 45, 67, i % 2 ? ALONG_ROWS : DOWN_COLUMNS), i >= 3);
        trial.choices = short_blocks[i % 3];
        expect_special_slices(*state, trial);
    }
}

static void nan_is_skipped_in_every_real_type(void **state)
{
    const foldcl_context *context = *state;
    for (foldcl_dtype dtype = FOLDCL_F16; dtype <= (context->info.fp64 ? FOLDCL_F64 : FOLDCL_F32);
         dtype++) {
        trial_t trial =
            statistics(matrix(dtype, 6, 67, dtype % 2 ? DOWN_COLUMNS : ALONG_ROWS), true);
        trial.choices = shortest_blocks;
        expect_every_kind(*state, trial);
    }
}

static void empty_slices_and_empty_outputs(void **state)
{
    trial_t trial = with(matrix(FOLDCL_F32, 3, 0, ALONG_ROWS), {FOLDCL_SUM}, {FOLDCL_PROD},
                         {FOLDCL_MEAN}, {FOLDCL_ANY}, {FOLDCL_ALL}, {FOLDCL_COUNT}, {FOLDCL_STD},
                         {FOLDCL_NORM2}, {FOLDCL_LOGSUMEXP});
    for (trial.way = BY_PLAN; trial.way <= BY_HOST; trial.way++)
        expect(*state, trial);
    expect(*state,
           with(matrix(FOLDCL_I16, 3, 0, ALONG_ROWS), {FOLDCL_SUM}, {FOLDCL_MEAN}, {FOLDCL_VAR}));
    expect(*state, with(matrix(FOLDCL_F32, 0, 3, ALONG_ROWS), {FOLDCL_ARGMAX}));
    expect(*state, with(matrix(FOLDCL_F32, 0, 3, ALONG_ROWS), {FOLDCL_TOPK, .k = 2}));
}

static void norm2_and_logsumexp_over_the_whole_range(void **state)
{
    enum { SLICES = 250, LENGTH = 70 };
    static float data[SLICES][LENGTH];
    uint64_t seed = 0;
    for (int s = 0; s < SLICES; s++)
        for (int i = 0; i < LENGTH; i++)
            data[s][i] = ldexpf(1 + (float)random_below(&seed, 999) / 1000,
                                s - 126 + (s > 40 ? -random_below(&seed, 40) : 0)) *
                         (i % 2 ? 1.0F : -1.0F);
    data[SLICES - 1][0] = FLT_MAX / 2;
    trial_t trial =
        with(matrix(FOLDCL_F32, SLICES, LENGTH, ALONG_ROWS), {FOLDCL_NORM2}, {FOLDCL_LOGSUMEXP});
    trial.elements = data;
    for (size_t i = 0; i < COUNT_OF(short_blocks); i++) {
        trial.choices = short_blocks[i];
        expect(*state, trial);
    }
    /* Down the columns, each slice rises through the range, and leaves that of plain squares. */
    trial.axes = DOWN_COLUMNS;
    for (trial.shape[0] = 70; trial.shape[0] <= SLICES; trial.shape[0] += 45) {
        trial.choices = (foldcl_choices){.splits = 3};
        expect(*state, trial);
    }
}

/* A GPU makes keys of two bytes at once. Each row has its extremes twice, at other places. */
static void extremes_of_bytes_at_every_place(void **state)
{
    (void)state;
    enum { LENGTH = 144 };
    static uint8_t data[LENGTH][LENGTH];
    foldcl_context *as_gpu = new_gpu_context();
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        const uint8_t lowest = is_signed ? 0x80 : 0, highest = (uint8_t)~lowest;
        memset(data, 77, sizeof data);
        for (int s = 0; s < LENGTH; s++) {
            data[s][(s + 70) % LENGTH] = data[s][(s + 72) % LENGTH] = lowest;
            data[s][s] = data[s][(s + 1 + s % 5) % LENGTH] = highest;
        }
        memset(data[1], lowest, LENGTH);
        memset(data[2], highest, LENGTH);
        trial_t trial = with(matrix(is_signed ? FOLDCL_I8 : FOLDCL_U8, LENGTH, LENGTH, ALONG_ROWS),
                             {FOLDCL_ARGMAX}, {FOLDCL_ARGMIN});
        trial.elements = data;
        trial.choices.lanes = 1;
        expect(as_gpu, trial);
    }
    foldcl_context_destroy(as_gpu);
}

/* Guards against measuring from an outlier, and against NaN from finite data. */
static void variance_at_the_edge_of_the_range(void **state)
{
    enum { LENGTH = 300 };
    static float data[4][LENGTH];
    for (int i = 0; i < LENGTH; i++) {
        data[0][i] = i ? 0 : 3e18F;
        data[1][i] = i % 2 ? -1e37F : 1e37F;
        data[2][i] = i < LENGTH / 2 ? -3e38F : 3e38F;
        data[3][i] = 3e38F;
    }
    trial_t trial = with(matrix(FOLDCL_F32, 4, LENGTH, ALONG_ROWS), {FOLDCL_VAR});
    trial.elements = data;
    expect(*state, trial);
    trial.choices = short_blocks[2];
    expect(*state, trial);
}

static void the_mean_of_constant_integers_is_that_integer(void **state)
{
    static uint8_t white[65795];
    if (!((foldcl_context *)*state)->info.fp64)
        skip_because("without fp64, the mean is truncated from f32");
    memset(white, 255, sizeof white);
    uint8_t mean = 0;
    const foldcl_output output = {FOLDCL_MEAN, {.data = &mean, .dtype = FOLDCL_U8}};
    const foldcl_reduction r = {{NULL, white, FOLDCL_U8, 1, (int64_t[]){sizeof white}},
                                .outputs = &output,
                                .output_count = 1};
    foldcl_error error;
    expect_ok(foldcl_reduce_host(*state, &r, &error), &error);
    assert_int_equal(mean, 255);
}

static void statistics_need_no_fp64(void **state)
{
    (void)state;
    foldcl_context *context = new_context((foldcl_context_params){0});
    context->traits.fp64 = false;
    trial_t trial = with(matrix(FOLDCL_F32, 2, 1 << 21, ALONG_ROWS), {FOLDCL_VAR}, {FOLDCL_MEAN});
    trial.data = DATA_OFFSET;
    trial.choices.splits = 1;
    expect(context, trial);
    trial = with(matrix(FOLDCL_I64, 9, 1001, ALONG_ROWS), {FOLDCL_STD, FOLDCL_F32},
                 {FOLDCL_MEAN, FOLDCL_F32});
    trial.choices = short_blocks[0];
    expect_every_kind(context, trial);
    foldcl_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_with_every_kind_of_data),
        cmocka_unit_test(integer_products_wrap),
        cmocka_unit_test(every_output_type_from_integers_and_reals),
        cmocka_unit_test(special_values_under_every_strategy),
        cmocka_unit_test(nan_is_skipped_in_every_real_type),
        cmocka_unit_test(empty_slices_and_empty_outputs),
        cmocka_unit_test(extremes_of_bytes_at_every_place),
        cmocka_unit_test(norm2_and_logsumexp_over_the_whole_range),
        cmocka_unit_test(variance_at_the_edge_of_the_range),
        cmocka_unit_test(the_mean_of_constant_integers_is_that_integer),
        cmocka_unit_test(statistics_need_no_fp64),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
