/* Solves A u = b by conjugate gradients, with no round trip to the host and no kernel of its own.
 * Each dot product stays in a buffer, and later steps read it as an input of rank 0, which is
 * broadcast. Vectors are updated by reductions over no axes. */
#define CL_TARGET_OPENCL_VERSION 120
#include <foldcl/foldcl.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 256, STEPS = 24 };

static const int64_t square[] = {N, N};
static const foldcl_tensor matrix = {.dtype = FOLDCL_F32, .rank = 2, .shape = square};
static const foldcl_tensor vector = {.dtype = FOLDCL_F32, .rank = 1, .shape = square};
static const foldcl_tensor scalar = {.dtype = FOLDCL_F32};

static foldcl_context *context;
static foldcl_error error;

static void check(bool failed, const char *message)
{
    if (failed) {
        fprintf(stderr, "%s\n", message);
        exit(1);
    }
}

static cl_mem new_buffer(float *values, size_t count)
{
    cl_mem buffer = clCreateBuffer(foldcl_context_cl(context), CL_MEM_COPY_HOST_PTR,
                                   count * sizeof(float), values, NULL);
    check(!buffer, "no buffer");
    return buffer;
}

static foldcl_plan *new_plan(foldcl_reduction reduction)
{
    foldcl_plan *plan;
    check(foldcl_plan_create(context, &reduction, &plan, &error), error.message);
    return plan;
}

static foldcl_plan *multiply, *dot, *move, *turn;

static void make_plans(void)
{
    const foldcl_output to_vector = {.op = FOLDCL_SUM, .values = vector},
                        to_scalar = {.op = FOLDCL_SUM, .values = scalar};
    multiply = new_plan((foldcl_reduction){.input = matrix,
                                           .map = "x * y",
                                           .map_inputs = &vector,
                                           .map_input_count = 1,
                                           .axes = (int[]){1},
                                           .axis_count = 1,
                                           .outputs = &to_vector,
                                           .output_count = 1});
    dot = new_plan((foldcl_reduction){.input = vector,
                                      .map = "x * y",
                                      .map_inputs = &vector,
                                      .map_input_count = 1,
                                      .outputs = &to_scalar,
                                      .output_count = 1});
    /* u + alpha p and r - alpha A p, from one read. Once r is 0, so is alpha. */
    const foldcl_output moved[] = {
        {.op = FOLDCL_SUM, .of = "x0 + ratio(x4, x5) * x1", .values = vector},
        {.op = FOLDCL_SUM, .of = "x2 - ratio(x4, x5) * x3", .values = vector},
    };
    const char *helpers = "float ratio(float a, float b) { return b > 0 ? a / b : 0; }";
    move = new_plan(
        (foldcl_reduction){.input = vector,
                           .map_inputs = (foldcl_tensor[]){vector, vector, vector, scalar, scalar},
                           .map_input_count = 5,
                           .helpers = helpers,
                           .axis_count = FOLDCL_NO_AXES,
                           .outputs = moved,
                           .output_count = 2});
    /* r + beta p */
    turn = new_plan((foldcl_reduction){.input = vector,
                                       .map = "x + ratio(z, w) * y",
                                       .map_inputs = (foldcl_tensor[]){vector, scalar, scalar},
                                       .map_input_count = 3,
                                       .helpers = helpers,
                                       .axis_count = FOLDCL_NO_AXES,
                                       .outputs = &to_vector,
                                       .output_count = 1});
}

/* The context's queue keeps the steps in order. Unused buffers are NULL. */
static void enqueue(foldcl_plan *plan, const cl_mem inputs[6], const cl_mem results[2])
{
    foldcl_binding others[5] = {{0}};
    for (int i = 0; i < 5; i++)
        others[i].buffer = inputs[i + 1];
    const foldcl_output_binding outputs[] = {{.values = {results[0]}}, {.values = {results[1]}}};
    const foldcl_bindings bindings = {
        .input = {inputs[0]}, .map_inputs = others, .outputs = outputs};
    check(foldcl_plan_enqueue(plan, &bindings, NULL, &error), error.message);
}

int main(void)
{
    /* A symmetric, positive definite matrix. */
    static float a[N][N], b[N], solution[N];
    for (int i = 0; i < N; i++) {
        b[i] = (float)(i % 7) - 3;
        for (int j = 0; j < N; j++)
            a[i][j] = (i == j ? 1.0F : 0) + 1 / (1.0F + (float)((i - j) * (i - j)));
    }
    check(foldcl_context_create(NULL, &context, &error), error.message);

    /* A result cannot overwrite an input, so the vectors take turns in two buffers each. */
    float zero = 0;
    cl_mem matrix_a = new_buffer(&a[0][0], (size_t)N * N), ap = new_buffer(b, N),
           pap = new_buffer(&zero, 1);
    cl_mem u[2], r[2], p[2], rr[2];
    for (int i = 0; i < 2; i++) {
        u[i] = new_buffer(solution, N);
        r[i] = new_buffer(b, N);
        p[i] = new_buffer(b, N);
        rr[i] = new_buffer(&zero, 1);
    }

    make_plans();
    enqueue(dot, (cl_mem[6]){r[0], r[0]}, (cl_mem[2]){rr[0]});
    for (int step = 0; step < STEPS; step++) {
        const int now = step % 2, next = !now;
        enqueue(multiply, (cl_mem[6]){matrix_a, p[now]}, (cl_mem[2]){ap});
        enqueue(dot, (cl_mem[6]){p[now], ap}, (cl_mem[2]){pap});
        enqueue(move, (cl_mem[6]){u[now], p[now], r[now], ap, rr[now], pap},
                (cl_mem[2]){u[next], r[next]});
        enqueue(dot, (cl_mem[6]){r[next], r[next]}, (cl_mem[2]){rr[next]});
        enqueue(turn, (cl_mem[6]){r[next], p[now], rr[next], rr[now]}, (cl_mem[2]){p[next]});
    }
    /* The only wait. */
    check(clEnqueueReadBuffer(foldcl_context_queue(context), u[STEPS % 2], CL_TRUE, 0,
                              sizeof solution, solution, 0, NULL, NULL),
          "no solution");

    double worst = 0;
    for (int i = 0; i < N; i++) {
        double residual = b[i];
        for (int j = 0; j < N; j++)
            residual -= (double)a[i][j] * solution[j];
        worst = fabs(residual) <= worst ? worst : fabs(residual);
    }
    printf("after %d steps, the largest residual is %.2g\n", STEPS, worst);

    foldcl_plan *const plans[] = {multiply, dot, move, turn};
    for (int i = 0; i < 4; i++)
        foldcl_plan_destroy(plans[i]);
    const cl_mem buffers[] = {matrix_a, ap, pap, u[0], u[1], r[0], r[1], p[0], p[1], rr[0], rr[1]};
    for (size_t i = 0; i < sizeof buffers / sizeof(cl_mem); i++)
        clReleaseMemObject(buffers[i]);
    foldcl_context_destroy(context);
    return worst < 1e-4 ? 0 : 1;
}
