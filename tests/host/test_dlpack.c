/* The DLPack header, on both kinds of device. */
#include "support.h"

#include <foldcl/dlpack.h>

static float data[] = {-1, 1, 2, 3, 10, 20, 30};
static int64_t shape[] = {3, 2}, strides[] = {1, 3};
static const DLTensor transposed = {data, {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, shape, strides, 4};

static void host_and_device_tensors_are_viewed_in_place(void **state)
{
    foldcl_context *context = *state;
    float sums[3] = {0};
    DLTensor in = transposed, out = {sums, {kDLCPU, 0}, 1, {kDLFloat, 32, 1}, shape};
    foldcl_output sum = {FOLDCL_SUM};
    foldcl_reduction r = {.axes = (int[]){1}, .axis_count = 1, .outputs = &sum, .output_count = 1};
    foldcl_error error;
    expect_ok(foldcl_tensor_from_dlpack(&in, &r.input, &error), &error);
    expect_ok(foldcl_tensor_from_dlpack(&out, &sum.values, &error), &error);
    assert_ptr_equal(r.input.data, data);
    expect_ok(foldcl_reduce_host(context, &r, &error), &error);
    assert_memory_equal(sums, ((float[]){11, 22, 33}), sizeof sums);

    memset(sums, 0, sizeof sums);
    in.device.device_type = out.device.device_type = kDLOpenCL;
    in.data = clCreateBuffer(context->cl, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL);
    out.data = clCreateBuffer(context->cl, CL_MEM_COPY_HOST_PTR, sizeof sums, sums, NULL);
    expect_ok(foldcl_tensor_from_dlpack(&in, &r.input, &error), &error);
    expect_ok(foldcl_tensor_from_dlpack(&out, &sum.values, &error), &error);
    expect_ok(foldcl_reduce(context, &r, NULL, &error), &error);
    assert_int_equal(
        clEnqueueReadBuffer(context->queue, out.data, CL_TRUE, 0, sizeof sums, sums, 0, NULL, NULL),
        0);
    assert_memory_equal(sums, ((float[]){11, 22, 33}), sizeof sums);
    clReleaseMemObject(in.data);
    clReleaseMemObject(out.data);
}

static void what_cannot_be_viewed_is_refused(void **state)
{
    (void)state;
    DLTensor bad[] = {transposed, transposed, transposed};
    static const char *const words[] = {"device type 2", "4 lanes", "byte_offset"};
    bad[0].device.device_type = kDLCUDA;
    bad[1].dtype.lanes = 4;
    bad[2].byte_offset = 2;
    foldcl_tensor tensor;
    foldcl_error error;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        expect_refusal(foldcl_tensor_from_dlpack(&bad[i], &tensor, &error), &error,
                       FOLDCL_ERROR_INVALID, words[i]);
}

static void types_are_known_by_code_and_width(void **state)
{
    (void)state;
    /* 10 to 12 are the 8-bit floats e4m3fn, e4m3fnuz and e5m2. */
    static const struct {
        DLDataType type;
        foldcl_dtype dtype;
    } types[] = {{{kDLBfloat, 16, 1}, FOLDCL_BF16}, {{kDLComplex, 32, 1}, FOLDCL_DTYPE_NONE},
                 {{kDLComplex, 64, 1}, FOLDCL_C64}, {{kDLComplex, 128, 1}, FOLDCL_C128},
                 {{10, 8, 1}, FOLDCL_F8E4M3},       {{11, 8, 1}, FOLDCL_DTYPE_NONE},
                 {{12, 8, 1}, FOLDCL_F8E5M2}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        assert_int_equal(foldcl_dtype_from_dlpack(types[i].type), types[i].dtype);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(host_and_device_tensors_are_viewed_in_place),
        cmocka_unit_test(what_cannot_be_viewed_is_refused),
        cmocka_unit_test(types_are_known_by_code_and_width),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
