/* Tensors past 2^32 elements and 4 GiB, in real memory: `tools/dev test --huge`. */
#include "support.h"

#include <string.h>

#define COUNT ((INT64_C(1) << 32) + 4099)

typedef struct {
    foldcl_context *context;
    cl_mem input, values, indices;
} huge_t;

static void write_at(const huge_t *h, cl_mem buffer, int64_t at, const void *data, size_t size)
{
    assert_int_equal(clEnqueueWriteBuffer(h->context->queue, buffer, CL_TRUE, (size_t)at, size,
                                          data, 0, NULL, NULL),
                     0);
}

static int64_t read_at(const huge_t *h, cl_mem buffer, int64_t number, size_t size)
{
    int64_t value = 0;
    assert_int_equal(clEnqueueReadBuffer(h->context->queue, buffer, CL_TRUE, (size_t)number * size,
                                         size, &value, 0, NULL, NULL),
                     0);
    return value;
}

static cl_mem filled(const huge_t *h, int64_t bytes, uint8_t byte)
{
    cl_mem buffer = clCreateBuffer(h->context->cl, CL_MEM_READ_WRITE, (size_t)bytes, NULL, NULL);
    assert_non_null(buffer);
    /* NVIDIA's clEnqueueFillBuffer fails past 4 GiB. */
    static uint8_t block[1 << 24];
    memset(block, byte, sizeof block);
    for (int64_t at = 0; at < bytes; at += (int64_t)sizeof block)
        write_at(h, buffer, at, block, (size_t)min64(bytes - at, sizeof block));
    return buffer;
}

/* The input is all 1, but for a 7 in its last element. */
static huge_t start(void **state, int64_t value_bytes)
{
    huge_t h = {*state};
    if (h.context->info.max_alloc_bytes < COUNT || h.context->info.global_bytes < 3 * COUNT)
        skip_because("the device cannot hold two buffers of over 4 GiB");
    h.input = filled(&h, COUNT, 1);
    write_at(&h, h.input, COUNT - 1, &(uint8_t){7}, 1);
    h.values = filled(&h, value_bytes, POISON);
    h.indices = filled(&h, 64, POISON);
    return h;
}

static void run(const huge_t *h, foldcl_reduction r, foldcl_output output)
{
    r.input.buffer = h->input;
    r.outputs = &output;
    r.output_count = 1;
    foldcl_error error;
    expect_ok(foldcl_reduce(h->context, &r, NULL, &error), &error);
}

static void finish(const huge_t *h)
{
    clReleaseMemObject(h->input);
    clReleaseMemObject(h->values);
    clReleaseMemObject(h->indices);
}

static const int64_t count = COUNT, two = 2;

static void the_answer_is_in_the_last_element(void **state)
{
    const huge_t h = start(state, 64);
    const foldcl_reduction all = {{.dtype = FOLDCL_U8, .rank = 1, .shape = &count}};
    run(&h, all, (foldcl_output){FOLDCL_SUM, {h.values, .dtype = FOLDCL_U64}});
    assert_int_equal(read_at(&h, h.values, 0, 8), COUNT + 6);
    run(&h, all, (foldcl_output){FOLDCL_ARGMAX, .indices = {h.indices, .dtype = FOLDCL_I64}});
    assert_int_equal(read_at(&h, h.indices, 0, 8), COUNT - 1);
    run(&h, all,
        (foldcl_output){FOLDCL_TOPK, .indices = {h.indices, NULL, FOLDCL_I64, 1, &two, .offset = 1},
                        .k = 2});
    assert_int_equal(read_at(&h, h.indices, 1, 8), COUNT - 1);
    assert_int_equal(read_at(&h, h.indices, 2, 8), 0);
    run(&h, all,
        (foldcl_output){FOLDCL_QUANTILE,
                        {h.values, NULL, FOLDCL_I64, 1, &two},
                        .q = (double[]){1 - 1e-9, 1},
                        .q_count = 2,
                        .method = FOLDCL_METHOD_LOWER});
    assert_int_equal(read_at(&h, h.values, 0, 8), 1);
    assert_int_equal(read_at(&h, h.values, 1, 8), 7);
    finish(&h);
}

static void over_2_to_the_32_outputs(void **state)
{
    const huge_t h = start(state, COUNT);
    const int64_t shape[] = {2, COUNT - 1}, strides[] = {1, 1};
    const foldcl_reduction pairs = {
        {.dtype = FOLDCL_U8, .rank = 2, .shape = shape, .strides = strides}, (int[]){0}, 1};
    run(&h, pairs, (foldcl_output){FOLDCL_SUM, {h.values, NULL, FOLDCL_U8, 1, shape + 1}});
    for (int64_t at = 0; at < COUNT - 2; at += 1000003)
        assert_int_equal(read_at(&h, h.values, at, 1), 2);
    assert_int_equal(read_at(&h, h.values, COUNT - 3, 1), 2);
    assert_int_equal(read_at(&h, h.values, COUNT - 2, 1), 8);
    assert_int_equal(read_at(&h, h.values, COUNT - 1, 1), POISON);
    finish(&h);
}

static void offsets_past_4_gib(void **state)
{
    const huge_t h = start(state, COUNT);
    const int64_t length = 1000;
    const foldcl_reduction end = {
        {.dtype = FOLDCL_U8, .rank = 1, .shape = &length, .offset = COUNT - length}};
    run(&h, end,
        (foldcl_output){FOLDCL_SUM, {h.values, .dtype = FOLDCL_U16, .offset = COUNT / 2 - 1}});
    assert_int_equal(read_at(&h, h.values, COUNT / 2 - 1, 2), length + 6);
    finish(&h);
}

static void segments_past_2_to_the_32(void **state)
{
    const huge_t h = start(state, 64);
    const int64_t offsets[] = {5, COUNT - 10, COUNT}, three = 3;
    write_at(&h, h.indices, 0, offsets, sizeof offsets);
    const foldcl_reduction ragged = {{.dtype = FOLDCL_U8, .rank = 1, .shape = &count},
                                     .segments =
                                         &(foldcl_tensor){h.indices, NULL, FOLDCL_I64, 1, &three}};
    run(&h, ragged, (foldcl_output){FOLDCL_SUM, {h.values, NULL, FOLDCL_U64, 1, &two}});
    assert_int_equal(read_at(&h, h.values, 0, 8), COUNT - 15);
    assert_int_equal(read_at(&h, h.values, 1, 8), 16);
    finish(&h);
}

static void a_bin_counts_past_2_to_the_32(void **state)
{
    const huge_t h = start(state, 64);
    const foldcl_tensor bytes = {h.input, .dtype = FOLDCL_U8, .rank = 1, .shape = &count};
    const int64_t eight = 8;
    const foldcl_bins kinds[] = {{eight, .high = 8}, {eight, bytes}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const foldcl_reduction r = {bytes, .bins = &kinds[i]};
        run(&h, r, (foldcl_output){FOLDCL_SIZE, {h.values, NULL, FOLDCL_I64, 1, &eight}});
        for (int bin = 0; bin < eight; bin++)
            assert_int_equal(read_at(&h, h.values, bin, 8), bin == 1 ? COUNT - 1 : bin == 7);
        run(&h, r,
            (foldcl_output){FOLDCL_ARGMAX, .indices = {h.values, NULL, FOLDCL_I64, 1, &eight}});
        assert_int_equal(read_at(&h, h.values, 7, 8), COUNT - 1);
    }
    finish(&h);
}

static void a_scan_counts_past_2_to_the_32(void **state)
{
    const huge_t h = start(state, COUNT);
    const foldcl_reduction r = {{.dtype = FOLDCL_U8, .rank = 1, .shape = &count},
                                .scan = &(foldcl_scan){.reverse = true}};
    /* Only the upper part of each sum fits in a byte. */
    run(&h, r,
        (foldcl_output){FOLDCL_SUM, {h.values, NULL, FOLDCL_U8, 1, &count}, .map = "x >> 25"});
    for (int64_t at = 0; at < COUNT; at += 1000003)
        assert_int_equal(read_at(&h, h.values, at, 1), (COUNT - at + 6) >> 25);
    finish(&h);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_answer_is_in_the_last_element),
        cmocka_unit_test(over_2_to_the_32_outputs),
        cmocka_unit_test(offsets_past_4_gib),
        cmocka_unit_test(segments_past_2_to_the_32),
        cmocka_unit_test(a_bin_counts_past_2_to_the_32),
        cmocka_unit_test(a_scan_counts_past_2_to_the_32),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
