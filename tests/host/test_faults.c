/* Fails each OpenCL call and each allocation in turn. */
#include "runtime/pool.h"
#include "runtime/recent.h"
#include "shim.h"
#include "support.h"

/* Some failures cost only a cache or a log line, and then the result must be right. */
static bool check_outcome(foldcl_status status, const foldcl_error *error)
{
    const bool fired = shim.countdown == 0;
    shim.countdown = 0;
    if (status != FOLDCL_OK &&
        (!fired || error->status != status ||
         !(strstr(error->message, shim.failed) || strstr(error->message, "memory") ||
           strstr(error->message, "has a device"))))
        fail_msg("after a failure of %s: %s", fired ? shim.failed : "nothing", error->message);
    return fired;
}

static void expect_nothing_live(void)
{
    if (shim.objects || shim.host_bytes)
        fail_msg("a failure of %s left %ld objects and %ld bytes", shim.failed, (long)shim.objects,
                 (long)shim.host_bytes);
}

/* Runs the trial with one failure, and then without. False if it has fewer calls than that. */
static bool survives(foldcl_context *context, const trial_t *trial, cl_command_queue queue,
                     long call)
{
    trial_input input;
    trial_run run;
    foldcl_error error;
    cl_event events[2] = {NULL, NULL};
    expect_ok(trial_input_open(context, trial, trial_span(trial), &input, &error), &error);
    expect_ok(trial_open(context, trial, &input, &run, &error), &error);
    bool fired = false;
    for (int attempt = 0; attempt < 2; attempt++) {
        const foldcl_submit submit = {queue, .event = &events[attempt]};
        shim.countdown = attempt ? -1 : call;
        const foldcl_status status = trial_execute(&run, &submit, &error);
        fired |= check_outcome(status, &error);
        assert_int_equal(clFinish(queue ? queue : context->queue), 0);
        if (status == FOLDCL_OK)
            expect_ok(trial_verify(&run, 0, &error), &error);
        assert_true((events[attempt] != NULL) == (status == FOLDCL_OK && trial->way != BY_HOST));
        if (events[attempt])
            clReleaseEvent(events[attempt]);
    }
    trial_close(&run);
    trial_input_close(&input);
    return fired;
}

/* Each failure meets a new context, which has to plan, build and allocate. */
static void fail_from_cold(trial_t trial, foldcl_context_params params)
{
    long call = 1;
    for (bool more = true; more; call++) {
        foldcl_context *context = new_context(params);
        more = survives(context, &trial, NULL, call);
        foldcl_context_destroy(context);
        expect_nothing_live();
    }
    assert_true(call > 30);
}

/* Programs are kept, but plans and pooled buffers are made again. */
static void fail_from_warm(trial_t trial, cl_command_queue_properties properties)
{
    foldcl_context *context = new_context((foldcl_context_params){0});
    cl_command_queue queue = clCreateCommandQueue(context->cl, context->device, properties, NULL);
    expect(context, trial);
    long call = 1;
    do {
        fcl_recent_clear(context->recent);
        fcl_pool_empty(context->pool);
    } while (survives(context, &trial, queue, call++));
    assert_true(call > 5);
    clReleaseCommandQueue(queue);
    foldcl_context_destroy(context);
    expect_nothing_live();
}

static trial_t small_sum(trial_way way)
{
    trial_t trial = matrix(FOLDCL_I32, 3, 500, ALONG_ROWS);
    trial.choices = (foldcl_choices){FOLDCL_STRATEGY_WORK_ITEM, .vector = 1, .splits = 2};
    trial.way = way;
    return trial;
}

static void making_a_context(void **state)
{
    (void)state;
    const path_t folder = make_folder(), file = path_in(&folder, "tuning");
    foldcl_context *outer = new_context((foldcl_context_params){.tuning_file = file.text});
    foldcl_error error;
    for (int own = 0; own < 2; own++) {
        const foldcl_context_params params = {own ? NULL : outer->cl, .cache_dir = folder.text,
                                              .tuning_file = file.text};
        for (long call = 1, fired = true; fired; call++) {
            foldcl_context *context = NULL;
            shim.countdown = call;
            foldcl_status status = foldcl_context_create(&params, &context, &error);
            assert_true((context != NULL) == (status == FOLDCL_OK));
            if (context)
                status = foldcl_tuning_save(context, &error);
            fired = check_outcome(status, &error);
            foldcl_context_destroy(context);
        }
    }
    foldcl_context_destroy(outer);
    expect_nothing_live();
    remove_folder(&folder);
}

static void a_first_call_with_the_callers_code(void **state)
{
    (void)state;
    trial_t trial = with(small_sum(BY_CALL), {FOLDCL_SUM, .own = OWN_PLAIN});
    trial.map = MAP_OVER;
    trial.choices.splits = 1;
    fail_from_cold(trial, (foldcl_context_params){.cache = FOLDCL_OFF});
}

static void a_first_call_with_the_disk_cache(void **state)
{
    (void)state;
    const path_t folder = make_folder();
    static log_t log;
    fail_from_cold(small_sum(BY_CALL), (foldcl_context_params){.log = collect_log,
                                                               .log_user = &log,
                                                               .cache_dir = folder.text,
                                                               .cache = FOLDCL_ON});
    assert_non_null(strstr(log.text, "disk cache hit"));
    remove_folder(&folder);
}

static void calls_on_an_out_of_order_queue(void **state)
{
    (void)state;
    trial_t trial = small_sum(BY_CALL);
    fail_from_warm(trial, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    trial.shape[0] = 0;
    fail_from_warm(trial, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static void host_calls_with_a_table_of_axes(void **state)
{
    (void)state;
    trial_t trial = small_sum(BY_HOST);
    trial.rank = 4;
    memcpy(trial.shape, (int64_t[]){2, 500, 3, 2}, 4 * sizeof(int64_t));
    trial.results = RESULTS_TRANSPOSED;
    fail_from_warm(trial, 0);
}

static void states(void **state)
{
    (void)state;
    fail_from_warm(small_sum(BY_STATES), 0);
}

static void streams_of_segments(void **state)
{
    (void)state;
    trial_t trial = small_sum(BY_HOST);
    trial.lengths = LENGTHS_ONE_HUGE;
    trial.segments = 4;
    trial.stream.max_memory = 6000;
    fail_from_warm(trial, 0);
}

static void calls_in_parts_and_streams_in_passes(void **state)
{
    (void)state;
    trial_t trial = with(small_sum(BY_CALL), {FOLDCL_SUM}, {FOLDCL_MEDIAN, FOLDCL_F32});
    trial.dtype = FOLDCL_U8;
    trial.choices.splits = 0;
    fail_from_warm(trial, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    trial = with(matrix(FOLDCL_U8, 1, 9000, ALONG_ROWS), {FOLDCL_MEDIAN, FOLDCL_F32});
    trial.way = BY_HOST;
    trial.stream.max_memory = 8000;
    fail_from_warm(trial, 0);
}

static void histograms_with_given_edges(void **state)
{
    (void)state;
    const trial_way ways[] = {BY_PLAN, BY_STATES, BY_HOST};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        trial_t trial = with(matrix(FOLDCL_F32, 1, 3000, ALONG_ROWS), {FOLDCL_SIZE});
        trial.way = ways[i];
        trial.stream.max_memory = ways[i] == BY_HOST ? 12000 : 0;
        fail_from_warm(in_bins(trial, HISTOGRAM_EDGES, 5, -2, 2), 0);
    }
}

static void a_plan_whose_shape_varies(void **state)
{
    (void)state;
    foldcl_context *context = new_context((foldcl_context_params){0});
    trial_t trial = small_sum(BY_PLAN);
    trial.varies = true;
    trial.spare[0] = trial.spare[1] = 2;
    trial_input input;
    foldcl_error error;
    expect_ok(trial_input_open(context, &trial, trial_span(&trial), &input, &error), &error);
    expect(context, trial);
    long call = 1;
    for (bool fired = true; fired; call++) {
        trial_run run;
        fcl_pool_empty(context->pool);
        shim.countdown = call;
        foldcl_status status = trial_open(context, &trial, &input, &run, &error);
        const bool opened = status == FOLDCL_OK;
        if (opened)
            status = foldcl_plan_warm(run.plan, NULL, &error);
        if (status == FOLDCL_OK)
            status = trial_execute(&run, NULL, &error);
        /* Opening also makes the trial's own calls, whose messages are not the library's. */
        fired = check_outcome(opened ? status : FOLDCL_OK, &error);
        if (opened) {
            expect_ok(trial_execute(&run, NULL, &error), &error);
            expect_ok(trial_verify(&run, 0, &error), &error);
        }
        trial_close(&run);
    }
    assert_true(call > 30);
    trial_input_close(&input);
    foldcl_context_destroy(context);
    expect_nothing_live();
}

/* More shapes than a context remembers plans for. */
static void a_hundred_thousand_calls_hold_memory_flat(void **state)
{
    (void)state;
    foldcl_context *context = new_context((foldcl_context_params){0});
    static int32_t data[1 << 12];
    for (size_t i = 0; i < COUNT_OF(data); i++)
        data[i] = 1;
    int64_t shape[2], sums[16];
    const foldcl_output output = {
        .values = {.data = sums, .dtype = FOLDCL_I64, .rank = 1, .shape = shape}};
    const foldcl_reduction r = {{NULL, data, FOLDCL_I32, 2, shape}, (int[]){1}, 1, 1, &output,
                                small_sum(BY_HOST).choices};
    long host = 0, device = 0, objects = 0;
    foldcl_error error;
    for (int call = 0; call < 100000; call++) {
        shape[0] = 2 + call % 15;
        shape[1] = 9 + call % 241;
        expect_ok(foldcl_reduce_host(context, &r, &error), &error);
        assert_int_equal(sums[shape[0] - 1], shape[1]);
        if (call == 5000) {
            host = shim.host_bytes;
            device = shim.device_bytes;
            objects = shim.objects;
        }
    }
    /* malloc may round the same requests up differently. */
    assert_in_range(shim.host_bytes, 1, host + 16384);
    assert_int_equal(shim.device_bytes, device);
    /* For some drivers, the events of the latest few commands are held. */
    assert_in_range(shim.objects, 1, objects + (context->held ? 32 : 0));
    foldcl_context_destroy(context);
    expect_nothing_live();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(making_a_context),
        cmocka_unit_test(a_first_call_with_the_callers_code),
        cmocka_unit_test(a_first_call_with_the_disk_cache),
        cmocka_unit_test(calls_on_an_out_of_order_queue),
        cmocka_unit_test(host_calls_with_a_table_of_axes),
        cmocka_unit_test(states),
        cmocka_unit_test(streams_of_segments),
        cmocka_unit_test(histograms_with_given_edges),
        cmocka_unit_test(calls_in_parts_and_streams_in_passes),
        cmocka_unit_test(a_plan_whose_shape_varies),
        cmocka_unit_test(a_hundred_thousand_calls_hold_memory_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
