/* Work behind events that fail, or that stay pending. */
#include "jobs.h"

#include <time.h>
#include <unistd.h>

/* It takes scratch and two launches. */
static void open_sum(foldcl_context *context, int64_t rows, job_t *job)
{
    trial_t trial = matrix(FOLDCL_F32, rows, 20000, ALONG_ROWS);
    trial.choices.splits = 5;
    trial.way = BY_CALL;
    open_job(context, trial, job);
}

/* Waits for it to end, and releases it. */
static cl_int outcome_of(cl_event event)
{
    for (int wait = 0; wait < 6000 && fcl_progress(event) > CL_COMPLETE; wait++)
        nanosleep(&(struct timespec){0, 10000000}, NULL);
    const cl_int progress = fcl_progress(event);
    clReleaseEvent(event);
    return progress;
}

static void fail_gate(cl_event gate)
{
    assert_int_equal(clSetUserEventStatus(gate, CL_OUT_OF_RESOURCES), CL_SUCCESS);
}

static void a_failed_gate_fails_the_call_and_nothing_later(void **state)
{
    foldcl_context *context = *state;
    for (int i = 0; i < 8; i++) {
        const bool fails_first = i & 1, is_empty = i & 2;
        cl_command_queue queue = new_queue(context, i & 4);
        cl_event gate = clCreateUserEvent(context->cl, NULL), done = NULL;
        job_t job;
        open_sum(context, is_empty ? 0 : 3, &job);
        if (fails_first)
            fail_gate(gate);
        submit(&job, (foldcl_submit){queue, &gate, 1, &done});
        for (int more = 0; more < 40; more++)
            submit(&job, (foldcl_submit){queue, &gate, 1});
        if (!fails_first)
            fail_gate(gate);
        assert_true(outcome_of(done) < 0);

        submit(&job, (foldcl_submit){queue, .event = &done});
        assert_int_equal(clFlush(queue), CL_SUCCESS);
        assert_int_equal(outcome_of(done), CL_COMPLETE);
        expect_ok(trial_verify(&job.run, 0, &job.error), &job.error);
        close_job(&job);
        clReleaseEvent(gate);
        clReleaseCommandQueue(queue);
    }
}

static void a_failed_feed_spoils_a_state_until_a_reset(void **state)
{
    foldcl_context *context = *state;
    for (int fails_first = 0; fails_first < 2; fails_first++) {
        cl_event gate = clCreateUserEvent(context->cl, NULL), done = NULL;
        job_t job;
        open_sum(context, 3, &job);
        const foldcl_reduction *r = &job.run.reduction;
        foldcl_error *error = &job.error;
        foldcl_state *held = NULL;
        expect_ok(foldcl_state_create(context, r, &held, error), error);
        if (fails_first)
            fail_gate(gate);
        expect_ok(foldcl_state_feed(held, r, NULL, &(foldcl_submit){NULL, &gate, 1, &done}, error),
                  error);
        if (!fails_first)
            fail_gate(gate);
        assert_true(outcome_of(done) < 0);

        char bytes[512];
        expect_refusal(foldcl_state_finish(held, r, NULL, error), error, FOLDCL_ERROR_STATE,
                       "reset it");
        expect_refusal(foldcl_state_save(held, bytes, sizeof bytes, error), error,
                       FOLDCL_ERROR_STATE, "reset it");
        foldcl_state_reset(held);
        expect_ok(foldcl_state_feed(held, r, NULL, NULL, error), error);
        expect_ok(foldcl_state_finish(held, r, NULL, error), error);
        expect_ok(trial_verify(&job.run, 0, error), error);
        foldcl_state_destroy(held);
        close_job(&job);
        clReleaseEvent(gate);
    }
}

static void work_from_before_a_reset_cannot_change_a_state(void **state)
{
    foldcl_context *context = *state;
    cl_command_queue queue = new_queue(context, true);
    cl_event slow = clCreateUserEvent(context->cl, NULL), late = NULL;
    cl_event failed = clCreateUserEvent(context->cl, NULL);
    job_t before, after;
    open_sum(context, 3, &before);
    open_sum(context, 3, &after);
    foldcl_error *error = &after.error;
    const foldcl_reduction *r = &after.run.reduction;
    foldcl_state *held = NULL;
    expect_ok(foldcl_state_create(context, r, &held, error), error);

    /* Two chunks of zeros, the first of which is slow to come. */
    assert_int_equal(clEnqueueFillBuffer(context->queue, before.run.reduction.input.buffer,
                                         &(float){0}, 4, 0, 3 * sizeof(float[20000]), 0, NULL,
                                         NULL),
                     CL_SUCCESS);
    assert_int_equal(clFinish(context->queue), CL_SUCCESS);
    foldcl_reduction half = before.run.reduction;
    half.input.shape = (int64_t[]){3, 10000};
    fail_gate(failed);
    expect_ok(foldcl_state_feed(held, &half, NULL, &(foldcl_submit){queue, &slow, 1, &late}, error),
              error);
    expect_ok(foldcl_state_feed(held, &half, NULL, &(foldcl_submit){queue, &failed, 1}, error),
              error);

    foldcl_state_reset(held);
    expect_ok(foldcl_state_feed(held, r, NULL, NULL, error), error);
    assert_int_equal(clFinish(context->queue), CL_SUCCESS);
    assert_int_equal(clSetUserEventStatus(slow, CL_COMPLETE), CL_SUCCESS);
    assert_int_equal(outcome_of(late), CL_COMPLETE);
    expect_ok(foldcl_state_finish(held, r, NULL, error), error);
    expect_ok(trial_verify(&after.run, 0, error), error);
    foldcl_state_destroy(held);
    close_job(&before);
    close_job(&after);
    clReleaseEvent(slow);
    clReleaseEvent(failed);
    clReleaseCommandQueue(queue);
}

static void gated_work_never_shares_a_buffer_that_is_in_use(void **state)
{
    foldcl_context *context = *state;
    cl_command_queue queue = new_queue(context, true);
    cl_event running = clCreateUserEvent(context->cl, NULL);
    foldcl_error error;
    for (int i = 0; i < 18; i++) {
        const bool gated = i == 16;
        fcl_loan loan;
        expect_ok(fcl_pool_borrow(context->pool, queue, 4096, gated, &loan, &error), &error);
        assert_ptr_equal(loan.after, i == 17 ? running : NULL);
        fcl_pool_return(context->pool, &loan, running);
    }
    assert_int_equal(clSetUserEventStatus(running, CL_COMPLETE), CL_SUCCESS);
    clReleaseEvent(running);
    clReleaseCommandQueue(queue);
}

/* Whether the driver runs a command while an unrelated one waits for a user event. */
static bool passes_gates(foldcl_context *context, cl_command_queue queue)
{
    cl_event gate = clCreateUserEvent(context->cl, NULL), filled = NULL;
    cl_mem buffer = clCreateBuffer(context->cl, CL_MEM_READ_WRITE, 8, NULL, NULL);
    const int zero = 0;
    assert_int_equal(clEnqueueFillBuffer(queue, buffer, &zero, 4, 0, 4, 1, &gate, NULL),
                     CL_SUCCESS);
    assert_int_equal(clEnqueueFillBuffer(queue, buffer, &zero, 4, 4, 4, 0, NULL, &filled),
                     CL_SUCCESS);
    assert_int_equal(clFlush(queue), CL_SUCCESS);
    const bool passed = outcome_of(filled) == CL_COMPLETE;
    assert_int_equal(clSetUserEventStatus(gate, CL_COMPLETE), CL_SUCCESS);
    assert_int_equal(clFinish(queue), CL_SUCCESS);
    clReleaseMemObject(buffer);
    clReleaseEvent(gate);
    return passed;
}

static void a_call_does_not_wait_behind_gated_ones(void **state)
{
    foldcl_context *context = *state;
    cl_command_queue queue = new_queue(context, true);
    if (!passes_gates(context, queue)) {
        clReleaseCommandQueue(queue);
        skip_because("the driver holds back all of a queue behind a user event");
    }
    cl_event gate = clCreateUserEvent(context->cl, NULL);
    job_t gated, unrelated;
    open_sum(context, 3, &gated);
    open_sum(context, 3, &unrelated);
    for (int round = 0; round < 6; round++) {
        cl_event done = NULL;
        for (int i = 0; i < 16; i++)
            submit(&gated, (foldcl_submit){queue, &gate, 1});
        submit(&unrelated, (foldcl_submit){queue, .event = &done});
        assert_int_equal(clFlush(queue), CL_SUCCESS);
        assert_int_equal(outcome_of(done), CL_COMPLETE);
    }
    expect_ok(trial_verify(&unrelated.run, 0, &unrelated.error), &unrelated.error);
    assert_int_equal(clSetUserEventStatus(gate, CL_COMPLETE), CL_SUCCESS);
    assert_int_equal(clFinish(queue), CL_SUCCESS);
    close_job(&gated);
    close_job(&unrelated);
    clReleaseEvent(gate);
    clReleaseCommandQueue(queue);
}

static void a_gate_may_end_after_its_context(void **state)
{
    foldcl_context *outer = *state;
    for (int fails = 0; fails < 2; fails++) {
        foldcl_context *context = new_context((foldcl_context_params){outer->cl});
        cl_command_queue queue = new_queue(outer, false);
        cl_event gate = clCreateUserEvent(outer->cl, NULL), done = NULL;
        job_t job;
        open_sum(context, 3, &job);
        submit(&job, (foldcl_submit){queue, &gate, 1, &done});
        assert_int_equal(clFlush(queue), CL_SUCCESS);
        foldcl_context_destroy(context);
        assert_int_equal(clSetUserEventStatus(gate, fails ? -1 : CL_COMPLETE), CL_SUCCESS);
        const cl_int outcome = outcome_of(done);
        assert_true(fails ? outcome < 0 : outcome == CL_COMPLETE);
        close_job(&job);
        clReleaseEvent(gate);
        clReleaseCommandQueue(queue);
    }
}

int main(void)
{
    /* Most faults here would be hangs. */
    alarm(600);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_gate_fails_the_call_and_nothing_later),
        cmocka_unit_test(a_failed_feed_spoils_a_state_until_a_reset),
        cmocka_unit_test(work_from_before_a_reset_cannot_change_a_state),
        cmocka_unit_test(gated_work_never_shares_a_buffer_that_is_in_use),
        cmocka_unit_test(a_call_does_not_wait_behind_gated_ones),
        cmocka_unit_test(a_gate_may_end_after_its_context),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
