#define CL_TARGET_OPENCL_VERSION 120
#include <foldcl/foldcl.h>
#include <stdio.h>

int main(void)
{
    float x[2][3] = {{1, 2, 3}, {4, 5, 6}}, sums[2] = {0};
    const int64_t shape[] = {2, 3};
    const int axes[] = {1};
    const foldcl_output sum = {
        .op = FOLDCL_SUM, .values = {.data = sums, .dtype = FOLDCL_F32, .rank = 1, .shape = shape}};
    const foldcl_reduction rows = {
        .input = {.data = x, .dtype = FOLDCL_F32, .rank = 2, .shape = shape},
        .axes = axes,
        .axis_count = 1,
        .output_count = 1,
        .outputs = &sum};
    foldcl_context *context;
    foldcl_error error;
    if (foldcl_context_create(NULL, &context, &error) || foldcl_reduce_host(context, &rows, &error))
        fprintf(stderr, "%s\n", error.message);
    else
        printf("%g %g\n", sums[0], sums[1]);
    foldcl_context_destroy(context);
    return sums[0] == 6 && sums[1] == 15 ? 0 : 1;
}
