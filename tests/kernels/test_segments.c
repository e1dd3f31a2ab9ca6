/* Ragged segments. test_families.c and test_property.c have more plans and views. */
#include "support.h"

static trial_t ragged(trial_t trial, trial_lengths lengths, int64_t segments)
{
    trial.lengths = lengths;
    trial.segments = segments;
    return trial;
}

static void every_operator_with_empty_segments(void **state)
{
    trial_t t = ragged(matrix(FOLDCL_F32, 2, 900, ALONG_ROWS), LENGTHS_ONE_HUGE, 500);
    t.choices = (foldcl_choices){.vector = 2, .unroll = 2, .splits = 7};
    t.data = DATA_SPECIAL;
    expect(*state, with(t, {FOLDCL_MEAN}, {FOLDCL_MIN}, {FOLDCL_MAXABS, .indices = FOLDCL_I32},
                        {FOLDCL_ARGMIN, .skip_nan = true}, {FOLDCL_STD}, {FOLDCL_NORM2},
                        {FOLDCL_LOGSUMEXP}, {FOLDCL_SUM, .exact = true}));
    t.dtype = FOLDCL_I16;
    t.wide_offsets = true;
    expect(*state, with(t, {FOLDCL_PROD}, {FOLDCL_MAX}, {FOLDCL_ARGMAX}, {FOLDCL_ANY}, {FOLDCL_ALL},
                        {FOLDCL_COUNT}, {FOLDCL_VAR}, {FOLDCL_SUMSQ}, {FOLDCL_NORM1}));
}

/* A GPU reads these in masked blocks, which start before a segment and end after it. */
static void short_segments_leave_out_their_neighbours(void **state)
{
    (void)state;
    foldcl_context *as_gpu = new_gpu_context();
    trial_t t = ragged(matrix(FOLDCL_F32, 2, 4001, ALONG_ROWS), LENGTHS_POWER_LAW, 150);
    t.padding = 1;
    t.data = DATA_SPECIAL;
    expect(as_gpu, with(t, {FOLDCL_MEAN, .skip_nan = true}, {FOLDCL_ARGMIN}, {FOLDCL_VAR},
                        {FOLDCL_NORM2}, {FOLDCL_LOGSUMEXP}));
    t.dtype = FOLDCL_I8;
    t.data = DATA_TIES;
    expect(as_gpu, with(t, {FOLDCL_SUM}, {FOLDCL_MAX}, {FOLDCL_ARGMAX}, {FOLDCL_VAR, FOLDCL_F32}));
    foldcl_context_destroy(as_gpu);
}

static void a_million_tiny_segments_and_a_huge_one(void **state)
{
    foldcl_context *as_gpu = new_gpu_context();
    for (trial_lengths lengths = LENGTHS_UNIFORM; lengths < LENGTHS_KINDS; lengths++) {
        const trial_t t = ragged(matrix(FOLDCL_F32, 1, 4000001, ALONG_ROWS), lengths,
                                 lengths == LENGTHS_UNIFORM ? 20000 : 1000000);
        expect(*state, t);
        expect(as_gpu, t);
    }
    foldcl_context_destroy(as_gpu);
}

static void groups_of_one_take_every_column(void **state)
{
    trial_t t = ragged(matrix(FOLDCL_I32, 40, 21, DOWN_COLUMNS), LENGTHS_ONE_HUGE, 3);
    t.choices = (foldcl_choices){FOLDCL_STRATEGY_WORK_GROUP, .vector = 1, .group_size = 1};
    for (t.choices.splits = 1; t.choices.splits <= 3; t.choices.splits += 2)
        expect(*state, t);
}

static void no_segments_and_no_elements(void **state)
{
    expect(*state, ragged(matrix(FOLDCL_F32, 3, 50, ALONG_ROWS), LENGTHS_UNIFORM, 0));
    trial_t t = ragged(matrix(FOLDCL_F32, 3, 0, ALONG_ROWS), LENGTHS_UNIFORM, 4);
    t.choices.vector = 1;
    expect(*state, with(t, {FOLDCL_ARGMAX}));
}

/* Around the view lie values that no sum may take in. */
static void bad_offsets_stay_inside_the_buffers(void **state)
{
    enum { LENGTH = 3000, AROUND = 4096, COUNT = 200 };
    static int32_t data[LENGTH + 2 * AROUND];
    for (int i = 0; i < (int)COUNT_OF(data); i++)
        data[i] = i >= AROUND && i < AROUND + LENGTH ? 1 : -1000000;
    foldcl_context *const contexts[] = {*state, new_gpu_context()};
    uint64_t seed = 0;
    for (int round = 0; round < 20; round++) {
        foldcl_context *context = contexts[round % 2];
        int64_t offsets[COUNT + 1], sums[COUNT + 2] = {0};
        for (int i = 0; i <= COUNT; i++)
            offsets[i] = random_below(&seed, 4) ? random_below(&seed, 2 * LENGTH) - LENGTH / 2
                                                : (int64_t)random_next(&seed);
        cl_mem buffers[] = {
            clCreateBuffer(context->cl, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL),
            clCreateBuffer(context->cl, CL_MEM_COPY_HOST_PTR, sizeof offsets, offsets, NULL),
            clCreateBuffer(context->cl, CL_MEM_COPY_HOST_PTR, sizeof sums, sums, NULL)};
        const foldcl_output output = {
            .values = {buffers[2], NULL, FOLDCL_I64, 1, &(int64_t){COUNT}, .offset = 1}};
        const foldcl_reduction r = {
            {buffers[0], NULL, FOLDCL_I32, 1, &(int64_t){LENGTH}, .offset = AROUND},
            .output_count = 1,
            .outputs = &output,
            .choices.splits = 1 + round / 2,
            .segments = &(foldcl_tensor){buffers[1], NULL, FOLDCL_I64, 1, &(int64_t){COUNT + 1}}};
        foldcl_error error;
        expect_ok(foldcl_reduce(context, &r, NULL, &error), &error);
        assert_int_equal(clEnqueueReadBuffer(context->queue, buffers[2], CL_TRUE, 0, sizeof sums,
                                             sums, 0, NULL, NULL),
                         0);
        for (int i = 0; i < COUNT + 2; i++)
            assert_in_range(sums[i], 0, i == 0 || i > COUNT ? 0 : 10 * LENGTH);
        for (size_t i = 0; i < COUNT_OF(buffers); i++)
            clReleaseMemObject(buffers[i]);
    }
    foldcl_context_destroy(contexts[1]);
}

static void the_host_call_names_the_first_bad_offset(void **state)
{
    float data[6] = {0}, sums[3] = {0};
    int32_t offsets[] = {0, 4, 3, 7};
    foldcl_tensor segments = {NULL, offsets, FOLDCL_I32, 1, &(int64_t){4}};
    foldcl_output output = {.values = {NULL, sums, FOLDCL_F32, 1, &(int64_t){3}}};
    const foldcl_reduction r = {{NULL, data, FOLDCL_F32, 1, &(int64_t){6}},
                                .output_count = 1,
                                .outputs = &output,
                                .segments = &segments};
    foldcl_error error;
    expect_refusal(foldcl_reduce_host(*state, &r, &error), &error, FOLDCL_ERROR_INVALID,
                   "position 2 is 3");
    offsets[2] = 4;
    expect_refusal(foldcl_reduce_host(*state, &r, &error), &error, FOLDCL_ERROR_INVALID,
                   "position 3 is 7");
    offsets[0] = -1;
    expect_refusal(foldcl_reduce_host(*state, &r, &error), &error, FOLDCL_ERROR_INVALID,
                   "position 0 is -1");
    output.op = FOLDCL_TOPK;
    expect_refusal(foldcl_reduce_host(*state, &r, &error), &error, FOLDCL_ERROR_INVALID,
                   "k is 0, but with segments");
    output.op = FOLDCL_SUM;
    segments.dtype = FOLDCL_U32;
    expect_refusal(foldcl_reduce_host(*state, &r, &error), &error, FOLDCL_ERROR_INVALID,
                   "i32 or i64");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operator_with_empty_segments),
        cmocka_unit_test(short_segments_leave_out_their_neighbours),
        cmocka_unit_test(a_million_tiny_segments_and_a_huge_one),
        cmocka_unit_test(groups_of_one_take_every_column),
        cmocka_unit_test(no_segments_and_no_elements),
        cmocka_unit_test(bad_offsets_stay_inside_the_buffers),
        cmocka_unit_test(the_host_call_names_the_first_bad_offset),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
