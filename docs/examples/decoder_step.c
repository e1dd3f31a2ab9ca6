/* The reductions of a decoder's step, with no kernel of its own: a norm with a residual,
 * attention's masked softmax over a length that grows, and quantising to 8 bits in blocks. The
 * matrix products between them are left out, so the scores are made up. */
#define CL_TARGET_OPENCL_VERSION 120
#include <foldcl/foldcl.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 4, HIDDEN = 256, BLOCK = 32, BLOCKS = BATCH * HIDDEN / BLOCK, LONGEST = 64 };

static const int last_axis = -1;
static foldcl_context *context;
static foldcl_error error;

static void check(bool failed, const char *message)
{
    if (failed) {
        fprintf(stderr, "%s\n", message);
        exit(1);
    }
}

static foldcl_tensor matrix(foldcl_dtype dtype, const int64_t shape[2])
{
    return (foldcl_tensor){.dtype = dtype, .rank = 2, .shape = shape};
}

static foldcl_plan *plan_rows(foldcl_reduction reduction)
{
    foldcl_plan *plan;
    reduction.axes = &last_axis;
    reduction.axis_count = 1;
    check(foldcl_plan_create(context, &reduction, &plan, &error), error.message);
    return plan;
}

static foldcl_plan *plan_norm(void)
{
    const int64_t shape[] = {BATCH, HIDDEN}, row[] = {1, HIDDEN};
    const foldcl_tensor hidden = matrix(FOLDCL_F32, shape);
    const foldcl_apply norm = {
        .form = FOLDCL_RMS_NORM, .result = hidden, .weight = matrix(FOLDCL_F32, row)};
    return plan_rows((foldcl_reduction){.input = hidden,
                                        .map = "x + y",
                                        .map_inputs = &hidden,
                                        .map_input_count = 1,
                                        .apply = &norm});
}

/* Each sequence starts with some padding, whose length is y. The scores keep their strides as they
 * grow, and the probabilities, which have none, lie end to end. */
static foldcl_plan *plan_attention(void)
{
    const int64_t longest[] = {BATCH, LONGEST}, strides[] = {LONGEST, 1}, column[] = {BATCH, 1};
    const foldcl_tensor padding = matrix(FOLDCL_I32, column);
    const foldcl_apply softmax = {.form = FOLDCL_SOFTMAX, .result = matrix(FOLDCL_F32, longest)};
    return plan_rows((foldcl_reduction){
        .input = {.dtype = FOLDCL_F32, .rank = 2, .shape = longest, .strides = strides},
        .map = "x * 0.125f",
        .where = "i1 >= y",
        .map_inputs = &padding,
        .map_input_count = 1,
        .variable_shape = true,
        .apply = &softmax});
}

/* A block's scale is stored too. It is the output's value after its map, and so is r0. */
static foldcl_plan *plan_quantising(void)
{
    const int64_t shape[] = {BLOCKS, BLOCK}, column[] = {BLOCKS, 1};
    const foldcl_output scale = {
        .op = FOLDCL_MAXABS, .map = "x > 0 ? x / 127 : 1", .values = matrix(FOLDCL_F32, column)};
    const foldcl_apply quantise = {.then = "rint(x / r0)", .result = matrix(FOLDCL_I8, shape)};
    return plan_rows((foldcl_reduction){.input = matrix(FOLDCL_F32, shape),
                                        .outputs = &scale,
                                        .output_count = 1,
                                        .apply = &quantise});
}

/* Every tensor is a member of this struct, which one buffer holds. */
static struct tensors {
    float hidden[BATCH][HIDDEN], residual[BATCH][HIDDEN], weight[HIDDEN], normed[BATCH][HIDDEN];
    float scores[BATCH][LONGEST], probabilities[BATCH * LONGEST], scales[BLOCKS];
    int32_t padding[BATCH];
    int8_t quantised[BLOCKS * BLOCK];
} host;
static cl_mem device;
#define BIND(member, type)                                                                         \
    ((foldcl_binding){device, offsetof(struct tensors, member) / sizeof(type)})

static foldcl_plan *norm, *attention, *quantising;

/* It builds nothing, allocates nothing, and does not wait. */
static void enqueue_step(int64_t length)
{
    const foldcl_bindings to_norm = {
        .input = BIND(hidden, float),
        .map_inputs = (foldcl_binding[]){BIND(residual, float)},
        .apply =
            &(foldcl_apply_binding){.result = BIND(normed, float), .weight = BIND(weight, float)}};
    const foldcl_bindings to_attention = {
        .input = BIND(scores, float),
        .map_inputs = (foldcl_binding[]){BIND(padding, int32_t)},
        .shape = (int64_t[]){BATCH, length},
        .apply = &(foldcl_apply_binding){.result = BIND(probabilities, float)}};
    const foldcl_bindings to_quantising = {
        .input = BIND(normed, float),
        .outputs = &(foldcl_output_binding){.values = BIND(scales, float)},
        .apply = &(foldcl_apply_binding){.result = BIND(quantised, int8_t)}};
    check(foldcl_plan_enqueue(norm, &to_norm, NULL, &error) ||
              foldcl_plan_enqueue(attention, &to_attention, NULL, &error) ||
              foldcl_plan_enqueue(quantising, &to_quantising, NULL, &error),
          error.message);
}

static void check_step(int length)
{
    check(clEnqueueReadBuffer(foldcl_context_queue(context), device, CL_TRUE, 0, sizeof host, &host,
                              0, NULL, NULL),
          "no results");
    for (int b = 0; b < BATCH; b++) {
        double total = 0, squares = 0;
        for (int i = host.padding[b]; i < length; i++)
            total += exp(host.scores[b][i] / 8.0);
        for (int i = 0; i < length; i++) {
            const double wanted = i < host.padding[b] ? 0 : exp(host.scores[b][i] / 8.0) / total;
            check(!(fabs(host.probabilities[b * length + i] - wanted) < 1e-5),
                  "a wrong probability");
        }
        for (int i = 0; i < HIDDEN; i++)
            squares += pow(host.hidden[b][i] + host.residual[b][i], 2);
        for (int i = 0, at = b * HIDDEN; i < HIDDEN; i++, at++) {
            const double x = host.hidden[b][i] + host.residual[b][i],
                         scale = host.scales[at / BLOCK];
            const double wanted = x / sqrt(squares / HIDDEN + 1e-5) * host.weight[i];
            check(!(fabs(host.quantised[at] * scale - wanted) < 0.51 * scale),
                  "a wrong activation");
        }
    }
}

int main(void)
{
    for (int b = 0; b < BATCH; b++) {
        host.padding[b] = 3 * b;
        for (int i = 0; i < HIDDEN; i++) {
            host.hidden[b][i] = sinf((float)(b + i));
            host.residual[b][i] = (float)(i % 5);
            host.weight[i] = 1 + (float)i / HIDDEN;
            host.scores[b][i % LONGEST] = 20 * cosf((float)(b * i));
        }
    }
    check(foldcl_context_create(NULL, &context, &error), error.message);
    device =
        clCreateBuffer(foldcl_context_cl(context), CL_MEM_COPY_HOST_PTR, sizeof host, &host, NULL);
    check(!device, "no buffer");
    norm = plan_norm();
    attention = plan_attention();
    quantising = plan_quantising();

    for (int length = 1; length <= LONGEST; length++) {
        enqueue_step(length);
        check_step(length);
    }
    printf("%d steps are right\n", LONGEST);

    foldcl_plan_destroy(norm);
    foldcl_plan_destroy(attention);
    foldcl_plan_destroy(quantising);
    clReleaseMemObject(device);
    foldcl_context_destroy(context);
    return 0;
}
