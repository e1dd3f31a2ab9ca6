/* An operator of our own, the gap between the two largest elements, in one pass
 * with the built-in argmax. */
#define CL_TARGET_OPENCL_VERSION 120
#include <foldcl/foldcl.h>

#include <stdio.h>

static const char margin[] =
    "typedef struct { value_t first, second; } state_t;\n"
    "\n"
    "state_t pair(value_t first, value_t second) { state_t s = {first, second}; return s; }\n"
    "\n"
    "state_t identity(void) { return pair(VALUE_LOWEST, VALUE_LOWEST); }\n"
    "state_t merge(state_t a, state_t b)\n"
    "{\n"
    "    const value_t beaten = a.first < b.first ? a.first : b.first;\n"
    "    const value_t second = a.second > b.second ? a.second : b.second;\n"
    "    return pair(a.first > b.first ? a.first : b.first, beaten > second ? beaten : second);\n"
    "}\n"
    "void take(state_t *s, value_t x, long index) { *s = merge(*s, pair(x, VALUE_LOWEST)); }\n"
    "value_t finish(state_t s, long length) { return s.first - s.second; }\n";

int main(void)
{
    float scores[2][5] = {{1, 9, 3, 7, 5}, {4, 0, 2, 4, 14}}, margins[2] = {0};
    int32_t winners[2] = {0};
    const int64_t shape[] = {2, 5};
    const foldcl_output outputs[] = {
        {.own = margin,
         .values = {.data = margins, .dtype = FOLDCL_F32, .rank = 1, .shape = shape}},
        {.op = FOLDCL_ARGMAX,
         .indices = {.data = winners, .dtype = FOLDCL_I32, .rank = 1, .shape = shape}},
    };
    const foldcl_reduction reduction = {
        .input = {.data = scores, .dtype = FOLDCL_F32, .rank = 2, .shape = shape},
        .axes = (int[]){1},
        .axis_count = 1,
        .outputs = outputs,
        .output_count = 2,
    };

    foldcl_context *context;
    foldcl_error error;
    if (foldcl_context_create(NULL, &context, &error) ||
        foldcl_reduce_host(context, &reduction, &error))
        fprintf(stderr, "%s\n", error.message);
    foldcl_context_destroy(context);

    for (int row = 0; row < 2; row++)
        printf("%d wins by %g\n", (int)winners[row], margins[row]);
    return winners[0] == 1 && margins[0] == 2 && winners[1] == 4 && margins[1] == 10 ? 0 : 1;
}
