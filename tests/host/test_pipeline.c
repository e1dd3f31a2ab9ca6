/* foldcl inside someone else's OpenCL program. */
#include "jobs.h"

#include <pthread.h>
#include <time.h>

/* It is split, so it needs scratch and two launches. */
static trial_t split_sum(uint64_t seed, trial_way way)
{
    trial_t trial = matrix(FOLDCL_F32, 3, 20000, ALONG_ROWS);
    trial.choices.splits = 5;
    trial.seed = seed;
    trial.way = way;
    return trial;
}

static void verify_and_close(job_t *job)
{
    expect_ok(trial_verify(&job->run, 0, &job->error), &job->error);
    close_job(job);
}

static void a_repeated_call_builds_and_allocates_nothing(void **state)
{
    for (trial_way way = BY_PLAN; way <= BY_HOST; way++) {
        foldcl_stats before, after;
        expect(*state, split_sum(1, way));
        foldcl_context_stats(*state, &before);
        for (uint64_t seed = 2; seed < 6; seed++)
            expect(*state, split_sum(seed, way));
        foldcl_context_stats(*state, &after);
        assert_int_equal(before.programs_built + before.programs_from_disk, 1);
        assert_true(before.device_allocations >= 1);
        assert_memory_equal(&before, &after, sizeof before);
    }
}

static void the_same_call_gives_the_same_bits(void **state)
{
    job_t job;
    float first[3], again[3];
    open_job(*state, split_sum(1, BY_HOST), &job);
    const float *result =
        (float *)job.run.outputs[0].values.data + job.run.outputs[0].values.offset;
    for (int i = 0; i < 20; i++) {
        submit(&job, (foldcl_submit){0});
        memcpy(i ? again : first, result, sizeof first);
        if (i)
            assert_memory_equal(first, again, sizeof first);
    }
    verify_and_close(&job);
}

static void a_plan_takes_other_buffers_and_offsets(void **state)
{
    (void)state;
    foldcl_context *context = new_gpu_context();
    job_t job, other;
    open_job(context, matrix(FOLDCL_F32, 50, 64, DOWN_COLUMNS), &job);
    for (int64_t offset = 0; offset < 5; offset++) {
        trial_t trial = job.run.trial;
        trial.padding = offset;
        trial.way = BY_CALL;
        trial.seed++;
        open_job(context, trial, &other);
        const foldcl_bindings bindings = {{other.input.buffer, offset}, other.run.bindings};
        expect_ok(foldcl_plan_enqueue(job.run.plan, &bindings, NULL, &job.error), &job.error);
        verify_and_close(&other);
    }
    submit(&job, (foldcl_submit){0});
    verify_and_close(&job);
    foldcl_context_destroy(context);
}

static void sub_buffers_and_host_pointers(void **state)
{
    foldcl_context *contexts[] = {*state, new_gpu_context()};
    for (int i = 0; i < 4; i++) {
        foldcl_context *context = contexts[i / 2];
        job_t job;
        open_job(context, split_sum(1, BY_CALL), &job);
        /* A host pointer need be aligned only to its elements. */
        const cl_buffer_region region = {i % 2 ? 4096 : 4, (size_t)job.input.count * 4};
        char *memory = aligned_alloc(4096, 1 << 20);
        assert_non_null(memory);
        memcpy(memory + region.origin, job.input.host, region.size);
        cl_mem parent = clCreateBuffer(context->cl, CL_MEM_COPY_HOST_PTR, 1 << 20, memory, NULL);
        cl_mem view =
            i % 2 ? clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL)
                  : clCreateBuffer(context->cl, CL_MEM_USE_HOST_PTR, region.size,
                                   memory + region.origin, NULL);
        job.run.reduction.input.buffer = view;
        submit(&job, (foldcl_submit){0});
        if (i % 2) {
            foldcl_output into_parent = job.run.outputs[0];
            into_parent.values.buffer = parent;
            into_parent.values.offset = 1030;
            job.run.reduction.outputs = &into_parent;
            expect_refusal(trial_execute(&job.run, NULL, &job.error), &job.error,
                           FOLDCL_ERROR_INVALID, "overlaps the input");
            job.run.reduction.outputs = job.run.outputs;
        }
        verify_and_close(&job);
        clReleaseMemObject(view);
        clReleaseMemObject(parent);
        free(memory);
    }
    foldcl_context_destroy(contexts[1]);
}

/* A GPU's plan stores whole vectors, where their addresses allow it. */
static void results_go_to_host_memory_that_is_aligned_only_for_them(void **state)
{
    (void)state;
    enum { ROWS = 9, COLUMNS = 64 };
    foldcl_context *context = new_gpu_context();
    static float x[ROWS][COLUMNS], sums[COLUMNS];
    static _Alignas(128) float room[COLUMNS + 4];
    for (int i = 0; i < ROWS * COLUMNS; i++)
        x[i / COLUMNS][i % COLUMNS] = (float)(i % COLUMNS);
    cl_mem input = clCreateBuffer(context->cl, CL_MEM_COPY_HOST_PTR, sizeof x, x, NULL);
    for (int skipped = 0; skipped < 4; skipped++) {
        memset(room, 0, sizeof room);
        cl_mem out =
            clCreateBuffer(context->cl, CL_MEM_USE_HOST_PTR, sizeof sums, room + skipped, NULL);
        const foldcl_output output = {.values = {out, NULL, FOLDCL_F32, 1, (int64_t[]){COLUMNS}}};
        const foldcl_reduction r = {{input, NULL, FOLDCL_F32, 2, (int64_t[]){ROWS, COLUMNS}},
                                    (int[]){0},
                                    1,
                                    1,
                                    &output,
                                    {.vector = 4, .output_vectors = FOLDCL_ON}};
        foldcl_error error;
        expect_ok(foldcl_reduce(context, &r, NULL, &error), &error);
        assert_int_equal(
            clEnqueueReadBuffer(context->queue, out, CL_TRUE, 0, sizeof sums, sums, 0, NULL, NULL),
            0);
        for (int column = 0; column < COLUMNS; column++)
            assert_true(sums[column] == (float)(ROWS * column));
        clReleaseMemObject(out);
    }
    clReleaseMemObject(input);
    foldcl_context_destroy(context);
}

static void calls_return_before_a_user_event_is_set(void **state)
{
    enum { JOBS = 40 };
    foldcl_context *context = *state;
    cl_command_queue queue = new_queue(context, true);
    cl_event gate = clCreateUserEvent(context->cl, NULL), done[JOBS];
    static job_t jobs[JOBS];
    for (int i = 0; i < JOBS; i++)
        open_job(context, split_sum((uint64_t)i, i % 2 ? BY_PLAN : BY_CALL), &jobs[i]);
    for (int i = 0; i < JOBS; i++)
        submit(&jobs[i], (foldcl_submit){queue, &gate, 1, &done[i]});
    assert_int_equal(clFlush(queue), CL_SUCCESS);
    for (int i = 0; i < JOBS; i++) {
        cl_int progress = CL_COMPLETE;
        clGetEventInfo(done[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress,
                       NULL);
        assert_true(progress >= CL_SUBMITTED);
    }
    assert_int_equal(clSetUserEventStatus(gate, CL_COMPLETE), CL_SUCCESS);
    assert_int_equal(clWaitForEvents(JOBS, done), CL_SUCCESS);
    for (int i = 0; i < JOBS; i++) {
        verify_and_close(&jobs[i]);
        clReleaseEvent(done[i]);
    }
    clReleaseEvent(gate);
    clReleaseCommandQueue(queue);
}

/* Guards against a marker that waits for unrelated work on the queue. */
static void an_empty_reduction_gives_an_event_of_its_own(void **state)
{
    foldcl_context *context = *state;
    cl_command_queue queue = new_queue(context, true);
    cl_event gate = clCreateUserEvent(context->cl, NULL), done = NULL;
    job_t gated, empty;
    open_job(context, split_sum(1, BY_PLAN), &gated);
    open_job(context, matrix(FOLDCL_F32, 0, 5, ALONG_ROWS), &empty);
    submit(&gated, (foldcl_submit){queue, &gate, 1});
    submit(&empty, (foldcl_submit){queue, .event = &done});
    cl_int progress = CL_QUEUED;
    clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress, NULL);
    assert_int_equal(progress, CL_COMPLETE);
    clReleaseEvent(done);

    /* It still honours a wait list. */
    submit(&empty, (foldcl_submit){queue, &gate, 1, &done});
    clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
    assert_int_equal(clFinish(queue), CL_SUCCESS);
    assert_true(progress >= CL_SUBMITTED);
    assert_int_equal(clWaitForEvents(1, &done), CL_SUCCESS);
    verify_and_close(&gated);
    verify_and_close(&empty);
    clReleaseEvent(done);
    clReleaseEvent(gate);
    clReleaseCommandQueue(queue);
}

static void the_callers_scratch_replaces_the_pool(void **state)
{
    foldcl_context *context = *state;
    cl_command_queue queue = new_queue(context, false);
    job_t job;
    open_job(context, split_sum(1, BY_PLAN), &job);
    const size_t size = foldcl_plan_scratch_size(job.run.plan);
    cl_mem enough = clCreateBuffer(context->cl, CL_MEM_READ_WRITE, size, NULL, NULL);
    cl_mem small = clCreateBuffer(context->cl, CL_MEM_READ_WRITE, size - 1, NULL, NULL);
    const uint64_t allocations = stats_of(context).device_allocations;
    expect_refusal(trial_execute(&job.run, &(foldcl_submit){queue, .scratch = small}, &job.error),
                   &job.error, FOLDCL_ERROR_INVALID, "are needed");
    submit(&job, (foldcl_submit){queue, .scratch = enough});
    assert_int_equal(clFinish(queue), CL_SUCCESS);
    assert_int_equal(stats_of(context).device_allocations, allocations);
    verify_and_close(&job);
    clReleaseMemObject(enough);
    clReleaseMemObject(small);
    clReleaseCommandQueue(queue);
}

/* The second queue must finish while the first still holds its scratch. */
static void two_queues_do_not_share_scratch(void **state)
{
    foldcl_context *context = *state;
    cl_command_queue queues[] = {new_queue(context, false), new_queue(context, false)};
    cl_event gate = clCreateUserEvent(context->cl, NULL);
    job_t jobs[2];
    for (int i = 0; i < 2; i++)
        open_job(context, split_sum((uint64_t)i, BY_PLAN), &jobs[i]);
    const uint64_t allocations = stats_of(context).device_allocations;
    submit(&jobs[0], (foldcl_submit){queues[0], &gate, 1});
    submit(&jobs[1], (foldcl_submit){queues[1]});
    assert_true(stats_of(context).device_allocations >= allocations + 2);
    assert_int_equal(clFinish(queues[1]), CL_SUCCESS);
    clSetUserEventStatus(gate, CL_COMPLETE);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(clFinish(queues[i]), CL_SUCCESS);
        verify_and_close(&jobs[i]);
        clReleaseCommandQueue(queues[i]);
    }
    clReleaseEvent(gate);
}

typedef struct {
    foldcl_context *context;
    uint64_t seed;
    foldcl_status status;
    foldcl_error error;
} thread_t;

static void *reduce_many(void *argument)
{
    thread_t *t = argument;
    for (int i = 0; t->status == FOLDCL_OK && i < 30; i++) {
        trial_t trial = split_sum(t->seed + (uint64_t)i, (trial_way)(i % 3));
        trial.shape[1] += (int64_t)((t->seed + (uint64_t)i * 7) % 90) * 16;
        t->status = trial_try(t->context, &trial, &t->error);
    }
    return NULL;
}

static void eight_threads_share_a_new_context(void **state)
{
    (void)state;
    foldcl_context *context = new_context((foldcl_context_params){0});
    pthread_t threads[8];
    static thread_t work[8];
    for (uint64_t i = 0; i < 8; i++) {
        work[i] = (thread_t){context, 100 * i};
        assert_int_equal(pthread_create(&threads[i], NULL, reduce_many, &work[i]), 0);
    }
    for (int i = 0; i < 8; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < 8; i++)
        expect_ok(work[i].status, &work[i].error);
    assert_int_equal(stats_of(context).programs_built + stats_of(context).programs_from_disk, 1);
    foldcl_context_destroy(context);
}

static uint64_t references(cl_context cl, cl_command_queue queue)
{
    cl_uint of_context = 0, of_queue = 0;
    assert_int_equal(
        clGetContextInfo(cl, CL_CONTEXT_REFERENCE_COUNT, sizeof of_context, &of_context, NULL), 0);
    assert_int_equal(
        clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof of_queue, &of_queue, NULL),
        0);
    return (uint64_t)of_context << 32 | of_queue;
}

static void two_contexts_on_the_callers_leave_no_reference(void **state)
{
    cl_device_id device = foldcl_context_device(*state);
    cl_context cl = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(cl, device, 0, NULL);
    const uint64_t before = references(cl, queue);
    foldcl_context *contexts[] = {new_context((foldcl_context_params){cl}),
                                  new_context((foldcl_context_params){cl, device})};
    for (int i = 0; i < 2; i++) {
        job_t job;
        assert_ptr_equal(foldcl_context_cl(contexts[i]), cl);
        open_job(contexts[i], split_sum(1, BY_CALL), &job);
        submit(&job, (foldcl_submit){queue});
        assert_int_equal(clFinish(queue), CL_SUCCESS);
        verify_and_close(&job);
        assert_true(references(cl, queue) > before);
        foldcl_context_destroy(contexts[i]);
    }
    /* A driver lets go of a command's objects a moment after it completes. */
    for (int wait = 0; wait < 500 && references(cl, queue) != before; wait++)
        nanosleep(&(struct timespec){0, 10000000}, NULL);
    assert_int_equal(references(cl, queue), before);
    clReleaseCommandQueue(queue);
    clReleaseContext(cl);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_repeated_call_builds_and_allocates_nothing),
        cmocka_unit_test(the_same_call_gives_the_same_bits),
        cmocka_unit_test(a_plan_takes_other_buffers_and_offsets),
        cmocka_unit_test(sub_buffers_and_host_pointers),
        cmocka_unit_test(results_go_to_host_memory_that_is_aligned_only_for_them),
        cmocka_unit_test(calls_return_before_a_user_event_is_set),
        cmocka_unit_test(an_empty_reduction_gives_an_event_of_its_own),
        cmocka_unit_test(the_callers_scratch_replaces_the_pool),
        cmocka_unit_test(two_queues_do_not_share_scratch),
        cmocka_unit_test(eight_threads_share_a_new_context),
        cmocka_unit_test(two_contexts_on_the_callers_leave_no_reference),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
