/* Bad arguments are refused, by name, before anything is enqueued. */
#include "support.h"

#include <math.h>

/* A sound sum of the rows of a 4 x 100 matrix, for tests to spoil. */
typedef struct {
    foldcl_context *context;
    trial_input input;
    trial_run run;
    foldcl_reduction *r;
    foldcl_output *o;
    foldcl_submit submit;
    foldcl_error error;
} call_t;

static call_t *start(void **state)
{
    static call_t call;
    const trial_t trial = matrix(FOLDCL_F32, 4, 100, ALONG_ROWS);
    call = (call_t){*state, .r = &call.run.reduction, .o = call.run.outputs};
    expect_ok(trial_input_open(*state, &trial, 400, &call.input, &call.error), &call.error);
    expect_ok(trial_open(*state, &trial, &call.input, &call.run, &call.error), &call.error);
    return &call;
}

static void finish(call_t *c)
{
    unsigned char bytes[1024];
    const size_t size = 4 * (size_t)c->run.tensor.count;
    assert_int_equal(clEnqueueReadBuffer(c->context->queue, c->o->values.buffer, CL_TRUE, 0, size,
                                         bytes, 0, NULL, NULL),
                     0);
    for (size_t i = 0; i < size; i++)
        assert_int_equal(bytes[i], POISON);
    trial_close(&c->run);
    trial_input_close(&c->input);
}

/* Makes a change to the call, expects a refusal, and undoes the change. */
#define REFUSED(c, change, words)                                                                  \
    do {                                                                                           \
        const call_t sound = *(c);                                                                 \
        change;                                                                                    \
        expect_refusal(foldcl_reduce((c)->context, (c)->r, &(c)->submit, &(c)->error),             \
                       &(c)->error, FOLDCL_ERROR_INVALID, words);                                  \
        *(c) = sound;                                                                              \
    } while (0)

static void bad_tensors(void **state)
{
    call_t *c = start(state);
    int64_t *shape = c->run.trial.shape;
    REFUSED(c, c->r->input.dtype = (foldcl_dtype)99, "dtype 99");
    REFUSED(c, c->r->input.dtype = FOLDCL_DTYPE_NONE, "dtype 0");
    REFUSED(c, c->r->input.rank = 33, "rank 33");
    REFUSED(c, c->r->input.shape = NULL, "no shape");
    REFUSED(c, shape[1] = -5, "size -5");
    REFUSED(c, shape[0] = shape[1] = INT64_C(1) << 40, "over 2^56");
    REFUSED(c, c->r->input.strides = ((int64_t[]){INT64_MIN, 1}), "over 2^56");
    REFUSED(c, c->r->input.reserved[1] = 1, "reserved");
    REFUSED(c, c->run.tensor.shape[0] = 5, "size 5");
    REFUSED(c, c->o->values.rank = 0, "rank 0");
    REFUSED(c, c->run.tensor.strides[0] = 0, "overlap itself");
    finish(c);
}

/* What a program that was compiled against a later header passes. */
static void further_fields_must_be_known_or_zero(void **state)
{
    const uint8_t later[100] = {[99] = 1};
    call_t *c = start(state);
    REFUSED(c, foldcl_extend(c->o->reserved, later, 100),
            "byte 99 of the further fields of an output");
    REFUSED(c, foldcl_extend(c->r->reserved, later, 100), "of the reduction is set");
    REFUSED(c, foldcl_extend(c->r->input.reserved, later, 100), "of a tensor is set");
    REFUSED(c, foldcl_extend(c->r->choices.reserved, later, 100), "of choices is set");
    REFUSED(c, foldcl_extend(c->submit.reserved, later, 100), "of submit is set");
    REFUSED(c, foldcl_extend(c->o->reserved, NULL, 8), "are NULL, but have size 8");
    /* Without the mark, words are never taken for an address. */
    REFUSED(c, c->o->reserved[0] = c->o->reserved[1] = 1, "reserved");
    for (size_t i = 2; i < COUNT_OF(c->o->reserved); i++)
        REFUSED(c, (foldcl_extend(c->o->reserved, later, 99), c->o->reserved[i] = 1), "reserved");
    foldcl_bindings bindings = {{c->input.buffer}, c->run.bindings};
    foldcl_extend(bindings.reserved, later, 100);
    expect_refusal(foldcl_plan_enqueue(c->run.plan, &bindings, NULL, &c->error), &c->error,
                   FOLDCL_ERROR_INVALID, "of bindings is set");
    finish(c);

    for (int by_plan = 0; by_plan < 2; by_plan++) {
        c = start(state);
        bindings = (foldcl_bindings){{c->input.buffer}, c->run.bindings};
        foldcl_extend(bindings.reserved, later, 99);
        foldcl_extend(c->o->reserved, later, 99);
        foldcl_extend(c->r->reserved, NULL, 0);
        expect_ok(by_plan ? foldcl_plan_enqueue(c->run.plan, &bindings, NULL, &c->error)
                          : foldcl_reduce(c->context, c->r, NULL, &c->error),
                  &c->error);
        expect_ok(trial_verify(&c->run, 0, &c->error), &c->error);
        trial_close(&c->run);
        trial_input_close(&c->input);
    }
}

static void bad_axes_and_operators(void **state)
{
    call_t *c = start(state);
    REFUSED(c, c->run.axes[0] = 2, "axis 2");
    REFUSED(c, c->run.axes[0] = -3, "axis -3");
    REFUSED(c, (c->run.axes[1] = -1, c->r->axis_count = 2), "axis 1 is given twice");
    REFUSED(c, c->r->axes = NULL, "NULL");
    REFUSED(c, c->r->outputs = NULL, "NULL");
    REFUSED(c, c->r = NULL, "NULL");
    REFUSED(c, c->context = NULL, "NULL");
    REFUSED(c, c->r->output_count = 0, "output_count is 0");
    REFUSED(c, c->o->op = (foldcl_op)-1, "not an operator");
    REFUSED(c, c->o->op = FOLDCL_ARGMAX, "needs outputs[0].indices");
    REFUSED(c, c->o->k = 3, "topk");
    REFUSED(c, c->o->correction = 1, "var and std");
    REFUSED(c, (c->o->op = FOLDCL_VAR, c->o->correction = NAN), "correction");
    REFUSED(c, (c->o->op = FOLDCL_TOPK, c->o->k = 101), "k is 101");
    REFUSED(c, c->o->op = FOLDCL_TOPK, "k is 0");
    REFUSED(c, (c->o->op = FOLDCL_MAX, c->run.trial.shape[1] = 0), "empty slice");
    REFUSED(c, c->r->choices.vector = 3, "vector is forced to 3");
    finish(c);
}

static void bad_quantiles(void **state)
{
    call_t *c = start(state);
    const double q[] = {0.5, 99, NAN, -0.25};
    REFUSED(c, c->o->method = FOLDCL_METHOD_LOWER, "method belongs to median and quantile");
    c->o->op = FOLDCL_MEDIAN;
    REFUSED(c, c->o->q = q, "belong to quantile, not to median");
    REFUSED(c, c->o->method = (foldcl_method)5, "not a method");
    REFUSED(c, c->o->exact = true, "exact");
    c->o->op = FOLDCL_QUANTILE;
    REFUSED(c, c->o->q = q, "q_count is 0");
    c->o->q_count = 1;
    REFUSED(c, c->o->q = NULL, "q is NULL");
    REFUSED(c, c->o->q = q + 1, "divide a percentile by 100");
    REFUSED(c, c->o->q = q + 2, "q runs from 0 to 1");
    REFUSED(c, c->o->q = q + 3, "q[0] is -0.25");
    c->o->q = (double[]){0.1, 0.9};
    REFUSED(c, c->o->q_count = FOLDCL_MAX_QUANTILES + 1, "the range is 1 to 256");
    REFUSED(c, c->o->q_count = 2, "rank 1");
    REFUSED(c, c->r->input.dtype = FOLDCL_C64, "has no order");
    foldcl_state *partial = NULL;
    expect_refusal(foldcl_state_create(c->context, c->r, &partial, &c->error), &c->error,
                   FOLDCL_ERROR_INVALID, "quantile");
    finish(c);
}

/* The first part would be sound, and must not have written its results. */
static void a_bad_part_stops_them_all(void **state)
{
    call_t *c = start(state);
    c->r->output_count = 2;
    c->o[1] = (foldcl_output){FOLDCL_MEDIAN, c->o->values};
    REFUSED(c, c->o[1].values.offset += 3, "overlaps");
    REFUSED(c, c->o[1].values.offset = 130, "outputs[1].values leaves");
    finish(c);
}

static void bad_indices(void **state)
{
    call_t *c = start(state);
    const foldcl_tensor sound_values = c->o->values;
    const int64_t broadcast[] = {0, 0};
    c->o->indices = sound_values;
    c->o->indices.offset += 8;
    c->o->indices.dtype = FOLDCL_I32;
    REFUSED(c, c->o->op = FOLDCL_SUM, "gives no indices");
    c->o->op = FOLDCL_MAX;
    REFUSED(c, c->o->indices.dtype = FOLDCL_U32, "i32 or i64");
    REFUSED(c, (c->run.trial.shape[1] = INT64_C(3) << 30, c->r->input.strides = broadcast),
            "too small");
    REFUSED(c, c->o->indices.offset = sound_values.offset + 3, "overlaps outputs[0].indices");
    c->o->indices = (foldcl_tensor){0};
    finish(c);
}

static void bad_buffers(void **state)
{
    call_t *c = start(state);
    REFUSED(c, c->r->input.buffer = NULL, "the input has no buffer");
    REFUSED(c, c->r->input.offset = 1, "leaves its buffer of 400");
    REFUSED(c, c->r->input.offset = INT64_MAX, "leaves its buffer");
    REFUSED(c, c->r->input.offset = INT64_MIN, "leaves its buffer");
    REFUSED(c, c->r->input.strides = ((int64_t[]){-100, 1}), "300 back");
    REFUSED(c, c->o->values.offset = 130, "outputs[0].values leaves");
    REFUSED(c, c->o->values.buffer = c->input.buffer, "read-only");
    REFUSED(c, (c->r->input.buffer = c->o->values.buffer, c->run.trial.shape[1] = 30),
            "overlaps the input");
    REFUSED(c, c->submit.wait_count = 1, "wait_list is NULL");
    REFUSED(c, c->submit.scratch = c->o->values.buffer, "scratch buffer overlaps");

    const cl_image_format format = {CL_RGBA, CL_FLOAT};
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 100, 4};
    cl_mem image = clCreateImage(c->context->cl, CL_MEM_READ_ONLY, &format, &shape, NULL, NULL);
    if (image) {
        REFUSED(c, c->r->input.buffer = image, "not a buffer");
        clReleaseMemObject(image);
    }

    foldcl_context *other = new_context((foldcl_context_params){0});
    cl_mem foreign = clCreateBuffer(other->cl, CL_MEM_READ_WRITE, 4096, NULL, NULL);
    REFUSED(c, c->r->input.buffer = foreign, "another context");
    REFUSED(c, c->submit.scratch = foreign, "another context");
    REFUSED(c, c->submit.queue = other->queue, "another context");
    clReleaseMemObject(foreign);
    foldcl_context_destroy(other);
    finish(c);
}

static void results_may_interleave(void **state)
{
    float data[] = {3, 1, 2, 4, 6, 5}, both[4] = {0};
    const int64_t shape[] = {2, 3}, two = 2;
    foldcl_output outputs[2] = {{FOLDCL_MIN}, {FOLDCL_MAX}};
    for (int i = 0; i < 2; i++)
        outputs[i].values = (foldcl_tensor){NULL, both, FOLDCL_F32, 1, &two, &two, i};
    const foldcl_reduction r = {{NULL, data, FOLDCL_F32, 2, shape}, (int[]){-1}, 1, 2, outputs};
    foldcl_error error;
    expect_ok(foldcl_reduce_host(*state, &r, &error), &error);
    assert_memory_equal(both, ((float[]){1, 3, 4, 6}), sizeof both);
    outputs[1].values.offset = 2;
    expect_refusal(foldcl_reduce_host(*state, &r, &error), &error, FOLDCL_ERROR_INVALID,
                   "overlaps");
    expect_refusal(foldcl_reduce(*state, &r, NULL, &error), &error, FOLDCL_ERROR_INVALID,
                   "foldcl_reduce_host");
}

static void null_handles_and_errors(void **state)
{
    foldcl_plan *plan = NULL;
    foldcl_context *context = NULL;
    assert_int_equal(foldcl_plan_create(*state, NULL, &plan, NULL), FOLDCL_ERROR_INVALID);
    assert_int_equal(foldcl_plan_enqueue(NULL, NULL, NULL, NULL), FOLDCL_ERROR_INVALID);
    assert_int_equal(foldcl_reduce_host(NULL, NULL, NULL), FOLDCL_ERROR_INVALID);
    assert_int_equal(foldcl_context_create(NULL, NULL, NULL), FOLDCL_ERROR_INVALID);
    assert_int_equal(foldcl_device_describe(NULL, NULL, NULL), FOLDCL_ERROR_INVALID);
    assert_int_equal(foldcl_tuning_set(*state, NULL, NULL), FOLDCL_ERROR_INVALID);
    assert_int_equal(foldcl_plan_explain(NULL, NULL, 0), 0);
    assert_null(foldcl_op_name((foldcl_op)1000));
    foldcl_error error;
    const foldcl_context_params params = {.device_selector = "no such thing"};
    expect_refusal(foldcl_context_create(&params, &context, &error), &error, FOLDCL_ERROR_NO_DEVICE,
                   "no such thing");
    assert_null(context);
    foldcl_plan_destroy(NULL);
    foldcl_context_destroy(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_tensors),
        cmocka_unit_test(further_fields_must_be_known_or_zero),
        cmocka_unit_test(bad_axes_and_operators),
        cmocka_unit_test(bad_quantiles),
        cmocka_unit_test(a_bad_part_stops_them_all),
        cmocka_unit_test(bad_indices),
        cmocka_unit_test(bad_buffers),
        cmocka_unit_test(results_may_interleave),
        cmocka_unit_test(null_handles_and_errors),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
