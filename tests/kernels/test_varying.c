/* Plans whose shape is given at each enqueue. */
#include "jobs.h"

#define HEADS 3
#define LONGEST 1024

/* The largest score of each head and its place, among those that a causal mask leaves. */
typedef struct {
    foldcl_context *context;
    int32_t scores[HEADS][LONGEST];
    cl_mem input, peaks, places;
    foldcl_plan *plan;
    foldcl_error error;
} decoder_t;

static cl_mem new_buffer(foldcl_context *context, size_t size, void *data)
{
    cl_mem buffer = clCreateBuffer(context->cl, data ? CL_MEM_COPY_HOST_PTR : 0, size, data, NULL);
    assert_non_null(buffer);
    return buffer;
}

static decoder_t *open_decoder(foldcl_context *context, bool variable_shape)
{
    static const int64_t longest[] = {HEADS, LONGEST}, strides[] = {LONGEST, 1};
    static decoder_t d;
    d = (decoder_t){context};
    for (int head = 0; head < HEADS; head++)
        for (int i = 0; i < LONGEST; i++)
            d.scores[head][i] = i / 3 + (i * 37 + head * 11) % 29;
    d.input = new_buffer(context, sizeof d.scores, d.scores);
    d.peaks = new_buffer(context, HEADS * sizeof(int32_t), NULL);
    d.places = new_buffer(context, HEADS * sizeof(int32_t), NULL);
    const foldcl_tensor result = {.dtype = FOLDCL_I32, .rank = 1, .shape = longest};
    const foldcl_output max = {.op = FOLDCL_MAX, .values = result, .indices = result};
    const foldcl_reduction r = {.input = {NULL, NULL, FOLDCL_I32, 2, longest, strides},
                                .axes = (int[]){1},
                                .axis_count = 1,
                                .outputs = &max,
                                .output_count = 1,
                                .variable_shape = variable_shape,
                                .where = "i1 <= 400 * (i0 + 1)"};
    expect_ok(foldcl_plan_create(context, &r, &d.plan, &d.error), &d.error);
    return &d;
}

static void close_decoder(decoder_t *d)
{
    foldcl_plan_destroy(d->plan);
    clReleaseMemObject(d->input);
    clReleaseMemObject(d->peaks);
    clReleaseMemObject(d->places);
}

static foldcl_status step(decoder_t *d, int64_t heads, int64_t length, const foldcl_submit *how)
{
    const foldcl_output_binding results = {{d->peaks}, {d->places}};
    const foldcl_bindings bindings = {{d->input}, &results, .shape = (int64_t[]){heads, length}};
    return foldcl_plan_enqueue(d->plan, &bindings, how, &d->error);
}

static void check_step(const decoder_t *d, cl_command_queue queue, int heads, int length)
{
    int32_t peaks[HEADS], places[HEADS];
    assert_int_equal(
        clEnqueueReadBuffer(queue, d->peaks, CL_TRUE, 0, sizeof peaks, peaks, 0, NULL, NULL), 0);
    assert_int_equal(
        clEnqueueReadBuffer(queue, d->places, CL_TRUE, 0, sizeof places, places, 0, NULL, NULL), 0);
    for (int head = 0; head < heads; head++) {
        int best = -1;
        for (int i = 0; i < length && i <= 400 * (head + 1); i++)
            best = best < 0 || d->scores[head][i] > d->scores[head][best] ? i : best;
        assert_int_equal(places[head], best);
        assert_int_equal(peaks[head], best < 0 ? 0 : d->scores[head][best]);
    }
}

static void grow(foldcl_context *context)
{
    decoder_t *d = open_decoder(context, true);
    cl_command_queue queue = new_queue(context, false);
    expect_ok(foldcl_plan_warm(d->plan, queue, &d->error), &d->error);
    const foldcl_stats before = stats_of(context);
    for (int length = 0; length <= LONGEST; length++) {
        const int heads = HEADS - length % 5 / 2;
        expect_ok(step(d, heads, length, &(foldcl_submit){queue}), &d->error);
        check_step(d, queue, heads, length);
    }
    const foldcl_stats after = stats_of(context);
    assert_memory_equal(&before, &after, sizeof before);
    clReleaseCommandQueue(queue);
    close_decoder(d);
}

static void a_growing_length_builds_and_allocates_nothing(void **state)
{
    foldcl_context *gpu = new_gpu_context();
    grow(*state);
    grow(gpu);
    foldcl_context_destroy(gpu);
}

static void shapes_that_the_plan_does_not_take_are_refused(void **state)
{
    decoder_t *d = open_decoder(*state, true);
    expect_refusal(step(d, HEADS, LONGEST + 1, NULL), &d->error, FOLDCL_ERROR_INVALID,
                   "size 1025 on axis 1, but the plan takes 0 to 1024");
    expect_refusal(step(d, -1, 1, NULL), &d->error, FOLDCL_ERROR_INVALID, "size -1 on axis 0");

    /* A buffer has to hold only the shape of its own enqueue. */
    clReleaseMemObject(d->input);
    d->input = new_buffer(d->context, (LONGEST + 10) * sizeof(int32_t), d->scores);
    expect_refusal(step(d, 2, 11, NULL), &d->error, FOLDCL_ERROR_INVALID, "input");
    expect_ok(step(d, 2, 10, NULL), &d->error);
    check_step(d, d->context->queue, 2, 10);
    close_decoder(d);

    d = open_decoder(*state, false);
    expect_refusal(step(d, HEADS, 5, NULL), &d->error, FOLDCL_ERROR_INVALID, "variable_shape");
    close_decoder(d);
}

/* Axes that cannot merge, so that each enqueue has a table of them to send. */
static trial_t many_axes(void)
{
    return (trial_t){FOLDCL_I32,
                     6,
                     {3, 2, 3, 2, 3, 40},
                     .axes = 42,
                     .output_count = 1,
                     .choices = {FOLDCL_STRATEGY_WORK_ITEM, .vector = 1, .splits = 2},
                     .results = RESULTS_TRANSPOSED,
                     .varies = true,
                     .spare = {0, 1, 2, 0, 1, 9}};
}

static void tables_and_scratch_follow_an_out_of_order_queue(void **state)
{
    foldcl_context *context = *state;
    cl_command_queue queue = new_queue(context, true);
    static job_t jobs[3];
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        trial_t trial = many_axes();
        trial.shape[2] += (int64_t)i;
        trial.spare[2] -= (int64_t)i;
        open_job(context, trial, &jobs[i]);
    }
    expect_ok(foldcl_plan_warm(jobs[0].run.plan, queue, &jobs[0].error), &jobs[0].error);
    cl_mem scratch = new_buffer(context, foldcl_plan_scratch_size(jobs[0].run.plan), NULL);
    /* One plan serves all three. */
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        foldcl_plan *own = jobs[i].run.plan;
        jobs[i].run.plan = jobs[0].run.plan;
        submit(&jobs[i], (foldcl_submit){queue, .scratch = i == 1 ? scratch : NULL});
        jobs[i].run.plan = own;
    }
    assert_int_equal(clFinish(queue), CL_SUCCESS);
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        expect_ok(trial_verify(&jobs[i].run, 0, &jobs[i].error), &jobs[i].error);
        close_job(&jobs[i]);
    }
    clReleaseMemObject(scratch);
    clReleaseCommandQueue(queue);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_growing_length_builds_and_allocates_nothing),
        cmocka_unit_test(shapes_that_the_plan_does_not_take_are_refused),
        cmocka_unit_test(tables_and_scratch_follow_an_out_of_order_queue),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
