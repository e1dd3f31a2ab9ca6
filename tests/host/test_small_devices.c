/* Real reductions under the limits of other devices, which the shim enforces. */
#include "shim.h"
#include "support.h"

static foldcl_context *narrowed(int group, int64_t local_bytes)
{
    foldcl_context *context = new_gpu_context();
    context->traits.max_group = group;
    context->traits.subgroup_width = (int)min64(context->traits.subgroup_width, group);
    context->traits.local_bytes = local_bytes;
    shim.kernel_group = (size_t)group;
    shim.local_bytes = (size_t)local_bytes;
    return context;
}

static void close_narrowed(foldcl_context *context)
{
    foldcl_context_destroy(context);
    shim.kernel_group = shim.local_bytes = shim.buffer_bytes = 0;
}

static void rows_and_topk(foldcl_context *context, int64_t k)
{
    const trial_t rows = matrix(FOLDCL_F32, 2, 70001, ALONG_ROWS);
    expect(context, with(rows, {FOLDCL_ARGMAX}));
    expect(context, with(rows, {FOLDCL_TOPK, .k = k}));
}

static void groups_of_1(void **state)
{
    (void)state;
    foldcl_context *context = narrowed(1, 32 << 10);
    rows_and_topk(context, 5);
    trial_t segments = matrix(FOLDCL_F32, 1, 5000, ALONG_ROWS);
    segments.lengths = LENGTHS_POWER_LAW;
    segments.segments = 100;
    expect(context, segments);
    expect(context, in_bins(matrix(FOLDCL_F32, 1, 5000, ALONG_ROWS), LABELS_STRAY, 100));
    close_narrowed(context);
}

static void groups_of_64(void **state)
{
    (void)state;
    foldcl_context *context = narrowed(64, 32 << 10);
    rows_and_topk(context, 5);
    close_narrowed(context);
}

/* Neither these states nor this k would fit in a whole group. */
static void groups_of_256_with_16_kib_of_local_memory(void **state)
{
    (void)state;
    foldcl_context *context = narrowed(256, 16 << 10);
    rows_and_topk(context, 1000);
    expect(context, with(matrix(FOLDCL_F32, 2, 70001, ALONG_ROWS), {FOLDCL_SUM, .exact = true}));
    close_narrowed(context);
}

static void a_kernel_that_allows_fewer_items_than_its_device(void **state)
{
    (void)state;
    foldcl_context *context = narrowed(64, 32 << 10);
    shim.kernel_group = 24;
    rows_and_topk(context, 5);
    close_narrowed(context);
}

static void check_has_no_fp64(const char *source)
{
    assert_non_null(strstr(source, "#define USES_FP64 0"));
}

static void no_fp64(void **state)
{
    (void)state;
    foldcl_context *context = new_context((foldcl_context_params){0});
    context->traits.fp64 = false;
    shim.on_source = check_has_no_fp64;
    trial_t trial = matrix(FOLDCL_I64, 3, 1000, ALONG_ROWS);
    trial.choices.vector = 2;
    expect(context, with(trial, {FOLDCL_MEAN, FOLDCL_F32}, {FOLDCL_STD, FOLDCL_F32}));
    shim.on_source = NULL;
    foldcl_error error;
    trial = with(trial, {FOLDCL_MEAN, FOLDCL_F64});
    expect_refusal(trial_try(context, &trial, &error), &error, FOLDCL_ERROR_UNSUPPORTED,
                   "cl_khr_fp64");
    foldcl_context_destroy(context);
}

static void a_small_largest_allocation(void **state)
{
    (void)state;
    foldcl_context *context = new_context((foldcl_context_params){0});
    context->traits.max_alloc = 64 << 10;
    shim.buffer_bytes = 64 << 10;
    trial_t trial = matrix(FOLDCL_F32, 3, 100000, ALONG_ROWS);
    trial.way = BY_HOST;
    expect(context, trial);
    trial.axes = DOWN_COLUMNS;
    expect(context, trial);
    close_narrowed(context);
}

static void a_stream_keeps_to_its_bound(void **state)
{
    (void)state;
    trial_t trials[] = {matrix(FOLDCL_F32, 3, 400000, ALONG_ROWS),
                        matrix(FOLDCL_F32, 3, 400000, DOWN_COLUMNS),
                        with(matrix(FOLDCL_F32, 3, 400000, ALONG_ROWS), {FOLDCL_TOPK, .k = 500}),
                        with(matrix(FOLDCL_F32, 3, 400000, ALONG_ROWS), {FOLDCL_MEDIAN}),
                        in_bins(matrix(FOLDCL_F32, 3, 400000, ALONG_ROWS), LABELS_RANDOM, 500)};
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        foldcl_context *context = new_context((foldcl_context_params){0});
        trials[i].way = BY_HOST;
        trials[i].stream.max_memory = 300000;
        shim.peak_device_bytes = 0;
        expect(context, trials[i]);
        assert_in_range(shim.peak_device_bytes, 50000, 300000);
        foldcl_context_destroy(context);
    }
}

/* A display's watchdog would stop one long launch. */
static void much_work_is_cut_into_several_launches(void **state)
{
    (void)state;
    foldcl_context *context = new_gpu_context();
    context->traits.compute_units = 1;
    static uint32_t row[1 << 16];
    for (size_t i = 0; i < COUNT_OF(row); i++)
        row[i] = (uint32_t)i;
    const int64_t shape[] = {3000, COUNT_OF(row)}, strides[] = {0, 1};
    uint64_t sum = 0;
    const foldcl_output output = {.values = {.data = &sum, .dtype = FOLDCL_U64}};
    const foldcl_reduction r = {
        {NULL, row, FOLDCL_U32, 2, shape, strides}, .output_count = 1, .outputs = &output};
    foldcl_error error;
    shim.launches = 0;
    expect_ok(foldcl_reduce_host(context, &r, &error), &error);
    assert_int_equal(sum, UINT64_C(3000) * 65535 * 32768);
    assert_in_range(shim.launches, 3, 8);
    foldcl_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_of_1),
        cmocka_unit_test(groups_of_64),
        cmocka_unit_test(groups_of_256_with_16_kib_of_local_memory),
        cmocka_unit_test(a_kernel_that_allows_fewer_items_than_its_device),
        cmocka_unit_test(no_fp64),
        cmocka_unit_test(a_small_largest_allocation),
        cmocka_unit_test(a_stream_keeps_to_its_bound),
        cmocka_unit_test(much_work_is_cut_into_several_launches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
