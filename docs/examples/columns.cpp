// The mean and the largest value of each column of a matrix, in C++17.
#define CL_TARGET_OPENCL_VERSION 120
#include <foldcl/foldcl.h>

#include <cstdio>
#include <memory>
#include <stdexcept>
#include <vector>

// Calls a function of foldcl's, and throws its error.
template <class Function, class... Arguments> void check(Function function, Arguments... arguments)
{
    foldcl_error error;
    if (function(arguments..., &error) != FOLDCL_OK)
        throw std::runtime_error(error.message);
}

std::vector<float> reduce(foldcl_context *context, foldcl_op op, const std::vector<float> &x,
                          const std::vector<int64_t> &shape, int axis)
{
    foldcl_output output{};
    output.op = op;

    foldcl_reduction reduction{};
    reduction.input.data = const_cast<float *>(x.data()); // an input is never written
    reduction.input.dtype = FOLDCL_F32;
    reduction.input.rank = static_cast<int>(shape.size());
    reduction.input.shape = shape.data();
    reduction.axes = &axis;
    reduction.axis_count = 1;
    reduction.outputs = &output;
    reduction.output_count = 1;

    int64_t result_shape[FOLDCL_MAX_RANK];
    check(foldcl_output_shape, &reduction, 0, false, &output.values.rank, result_shape);
    size_t count = 1;
    for (int i = 0; i < output.values.rank; i++)
        count *= static_cast<size_t>(result_shape[i]);

    std::vector<float> result(count);
    output.values.data = result.data();
    output.values.dtype = FOLDCL_F32;
    output.values.shape = result_shape;
    check(foldcl_reduce_host, context, &reduction);
    return result;
}

int main()
try {
    foldcl_context *made = nullptr;
    check(foldcl_context_create, nullptr, &made);
    const std::unique_ptr<foldcl_context, void (*)(foldcl_context *)> context(
        made, foldcl_context_destroy);

    const std::vector<float> x = {1, 2, 3, 4, 6, 8};
    for (const foldcl_op op : {FOLDCL_MEAN, FOLDCL_MAX}) {
        const std::vector<float> y = reduce(context.get(), op, x, {2, 3}, 0);
        std::printf("%s: %g %g %g\n", foldcl_op_name(op), y[0], y[1], y[2]);
    }
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
