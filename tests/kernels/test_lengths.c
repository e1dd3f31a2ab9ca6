/* Lengths around every vector and tile edge, at odd offsets, for each way of
 * loading. GPU plans run on any device. */
#include "support.h"

static void expect_offsets(foldcl_context *context, trial_t trial)
{
    trial = with(trial, {FOLDCL_SUM}, {FOLDCL_ARGMAX, .no_values = true});
    static const int64_t offsets[] = {0, 1, 7, 14};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        trial.padding = offsets[i];
        /* Rising data puts the answer in the tail, and falling data in the head. */
        trial.data = i % 2 ? DATA_RANDOM : i ? DATA_DESCENDING : DATA_ASCENDING;
        expect(context, trial);
    }
}

static void around_powers_of_two(foldcl_context *context, trial_t trial, int axis, int64_t from,
                                 int64_t to)
{
    for (int64_t edge = from; edge <= to; edge *= 2) {
        for (trial.shape[axis] = edge - 1; trial.shape[axis] <= edge + 1; trial.shape[axis]++)
            expect_offsets(context, trial);
    }
}

static void rows_by_default(void **state)
{
    around_powers_of_two(*state, matrix(FOLDCL_F32, 11, 0, ALONG_ROWS), 1, 16, 1 << 15);
}

static void columns_by_default(void **state)
{
    around_powers_of_two(*state, matrix(FOLDCL_F32, 19, 0, DOWN_COLUMNS), 1, 16, 1 << 13);
    around_powers_of_two(*state, matrix(FOLDCL_F32, 0, 19, DOWN_COLUMNS), 0, 4, 1 << 13);
}

static void very_short_rows_and_very_few_columns(void **state)
{
    for (int64_t count = 23; count <= 25; count++) {
        expect_offsets(*state, matrix(FOLDCL_F32, count, 1, ALONG_ROWS));
        expect_offsets(*state, matrix(FOLDCL_F32, count, 3, ALONG_ROWS));
        expect_offsets(*state, matrix(FOLDCL_F32, count * 11, 3, DOWN_COLUMNS));
        expect_offsets(*state, matrix(FOLDCL_F32, count * 11, 8, DOWN_COLUMNS));
    }
}

static void gpu_rows_peeled_and_shifted(void **state)
{
    (void)state;
    foldcl_context *context = new_gpu_context();
    trial_t trial = matrix(FOLDCL_U8, 5, 0, ALONG_ROWS);
    trial.choices =
        (foldcl_choices){FOLDCL_STRATEGY_SUBGROUP, .lanes = 4, .vector = 16, .unroll = 2};
    around_powers_of_two(context, trial, 1, 2, 1 << 13);
    trial.dtype = FOLDCL_F32;
    trial.choices = (foldcl_choices){FOLDCL_STRATEGY_WORK_GROUP, .splits = 3};
    around_powers_of_two(context, trial, 1, 256, 1 << 12);
    foldcl_context_destroy(context);
}

static void gpu_columns_whole_and_folded(void **state)
{
    (void)state;
    foldcl_context *context = new_gpu_context();
    around_powers_of_two(context, matrix(FOLDCL_F16, 300, 0, DOWN_COLUMNS), 1, 32, 128);
    around_powers_of_two(context, matrix(FOLDCL_U8, 0, 3, DOWN_COLUMNS), 0, 1 << 11, 1 << 14);
    foldcl_context_destroy(context);
}

static void many_runs_forwards_and_backwards(void **state)
{
    foldcl_context *gpu = new_gpu_context();
    for (int64_t run = 255; run <= 257; run++) {
        trial_t trial = {FOLDCL_F32, 3, {9, 3, run}, {3 * run, run, 1}, true, .axes = 5};
        expect_offsets(*state, trial);
        trial.strides[2] = -1;
        expect_offsets(gpu, trial);
    }
    foldcl_context_destroy(gpu);
}

static void the_highest_rank(void **state)
{
    trial_t trial = {FOLDCL_F32, FOLDCL_MAX_RANK, .axes = 0x55555555,
                     .results = RESULTS_TRANSPOSED};
    for (int axis = 0; axis < FOLDCL_MAX_RANK; axis++)
        trial.shape[axis] = axis < 6 || axis > 23 ? 2 : 1;
    expect_offsets(*state, trial);
}

/* Offsets past 2^32 elements, in a view that touches few of them. */
static void sizes_of_64_bits(void **state)
{
    foldcl_context *context = *state;
    const int64_t far = (INT64_C(1) << 32) + 5, shape[] = {2, 100}, strides[] = {far, 1};
    if (context->traits.max_alloc < far + 100)
        skip_because("the device cannot allocate over 4 GiB at once");
    uint8_t *data = calloc((size_t)far + 100, 1), value = 0;
    int64_t index = 0;
    assert_non_null(data);
    data[5 + 99] = 8;
    data[far + 99] = 7;
    const foldcl_output output = {
        FOLDCL_MAX, {.data = &value, .dtype = FOLDCL_U8}, {.data = &index, .dtype = FOLDCL_I64}};
    foldcl_reduction r = {
        {.data = data, .dtype = FOLDCL_U8, .rank = 2, .shape = shape, .strides = strides},
        .output_count = 1,
        .outputs = &output};
    foldcl_error error;
    expect_ok(foldcl_reduce_host(context, &r, &error), &error);
    assert_int_equal(value, 7);
    assert_int_equal(index, 199);

    /* More than 2^32 elements, with the answer in the last. */
    const int64_t all = far + 100;
    data[all - 1] = 9;
    r.input = (foldcl_tensor){.data = data, .dtype = FOLDCL_U8, .rank = 1, .shape = &all};
    expect_ok(foldcl_reduce_host(context, &r, &error), &error);
    assert_int_equal(value, 9);
    assert_int_equal(index, all - 1);
    free(data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_by_default),
        cmocka_unit_test(columns_by_default),
        cmocka_unit_test(very_short_rows_and_very_few_columns),
        cmocka_unit_test(gpu_rows_peeled_and_shifted),
        cmocka_unit_test(gpu_columns_whole_and_folded),
        cmocka_unit_test(many_runs_forwards_and_backwards),
        cmocka_unit_test(the_highest_rank),
        cmocka_unit_test(sizes_of_64_bits),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
