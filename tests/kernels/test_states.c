/* Partial states, their saved bytes, and streams. */
#include "state/state.h"
#include "support.h"

#include <stdio.h>

static const foldcl_choices lean = {FOLDCL_STRATEGY_WORK_ITEM, .vector = 2, .unroll = 2};

static trial_t every_real_state(void)
{
    trial_t t = matrix(FOLDCL_F32, 3, 400, ALONG_ROWS);
    t.choices = lean;
    t.way = BY_STATES;
    return with(t, {FOLDCL_SUM}, {FOLDCL_MEAN, .skip_nan = true}, {FOLDCL_PROD}, {FOLDCL_MIN},
                {FOLDCL_ARGMAX}, {FOLDCL_VAR}, {FOLDCL_NORM2}, {FOLDCL_LOGSUMEXP}, {FOLDCL_COUNT},
                {FOLDCL_SUM, .exact = true});
}

static trial_t every_integer_state(void)
{
    trial_t t = every_real_state();
    t.dtype = FOLDCL_I16;
    return with(t, {FOLDCL_SUM}, {FOLDCL_MEAN, FOLDCL_F32}, {FOLDCL_PROD},
                {FOLDCL_MAXABS, .indices = FOLDCL_I32}, {FOLDCL_ARGMIN}, {FOLDCL_STD, FOLDCL_F32},
                {FOLDCL_SUMSQ}, {FOLDCL_NORM1, FOLDCL_F32}, {FOLDCL_ANY}, {FOLDCL_ALL});
}

static trial_t topk_state(void)
{
    return with(every_real_state(), {FOLDCL_TOPK, .k = 150});
}

static void every_operator_in_chunks(void **state)
{
    trial_t trials[] = {every_real_state(), every_integer_state(), topk_state()};
    for (size_t i = 0; i < 6 * COUNT_OF(trials); i++) {
        trial_t trial = trials[i % COUNT_OF(trials)];
        trial.seed = i;
        trial.data = i % 2 ? DATA_TIES : DATA_FACTORS;
        expect(*state, trial);
    }
}

static void indices_count_over_all_reduced_axes(void **state)
{
    trial_t trial =
        with(((trial_t){FOLDCL_I8, 3, {9, 5, 11}, .axes = 5, .choices = lean, .way = BY_STATES}),
             {FOLDCL_ARGMAX});
    for (; trial.seed < 6; trial.seed++)
        expect(*state, trial);
}

/* A trial with a state that has been fed nothing. */
typedef struct {
    trial_input input;
    trial_run run;
    foldcl_state *state;
    foldcl_error error;
    unsigned char bytes[8192];
} held_trial;

static void start(held_trial *h, foldcl_context *context, trial_t trial)
{
    trial.data = DATA_FACTORS;
    expect_ok(trial_input_open(context, &trial, trial_span(&trial), &h->input, &h->error),
              &h->error);
    expect_ok(trial_open(context, &trial, &h->input, &h->run, &h->error), &h->error);
    expect_ok(foldcl_state_create(context, &h->run.reduction, &h->state, &h->error), &h->error);
}

static size_t feed_and_save(held_trial *h)
{
    expect_ok(foldcl_state_feed(h->state, &h->run.reduction, NULL, NULL, &h->error), &h->error);
    expect_ok(foldcl_state_save(h->state, h->bytes, sizeof h->bytes, &h->error), &h->error);
    return foldcl_state_size(h->state);
}

static void verify_and_close(held_trial *h)
{
    expect_ok(foldcl_state_finish(h->state, &h->run.reduction, NULL, &h->error), &h->error);
    expect_ok(trial_verify(&h->run, 0, &h->error), &h->error);
    foldcl_state_destroy(h->state);
    trial_close(&h->run);
    trial_input_close(&h->input);
}

/* These files were saved by version 0.2.0, and must load for good. */
static void states_of_format_1_still_load(void **state)
{
    const char *const names[] = {"reals", "integers", "topk"};
    const trial_t trials[] = {every_real_state(), every_integer_state(), topk_state()};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        static held_trial h;
        start(&h, *state, trials[i]);
        char path[512];
        snprintf(path, sizeof path, TEST_DATA "/state-format-1-%s.bin", names[i]);
        FILE *from = fopen(path, "rb");
        assert_non_null(from);
        const size_t size = fread(h.bytes, 1, sizeof h.bytes, from);
        fclose(from);
        expect_ok(foldcl_state_load(h.state, h.bytes, size, &h.error), &h.error);
        verify_and_close(&h);
    }
}

static void damaged_bytes_are_refused_and_change_nothing(void **state)
{
    static held_trial h;
    start(&h, *state, every_real_state());
    const size_t size = feed_and_save(&h);
    for (size_t at = 0; at < size; at++) {
        assert_int_equal(foldcl_state_load(h.state, h.bytes, at, NULL), FOLDCL_ERROR_STATE);
        h.bytes[at] ^= 1U << at % 8;
        assert_int_equal(foldcl_state_load(h.state, h.bytes, size, NULL), FOLDCL_ERROR_STATE);
        h.bytes[at] ^= 1U << at % 8;
    }
    h.bytes[8] = 9;
    expect_refusal(foldcl_state_load(h.state, h.bytes, size, &h.error), &h.error,
                   FOLDCL_ERROR_STATE, "format 9");
    expect_refusal(foldcl_state_save(h.state, h.bytes, size - 1, &h.error), &h.error,
                   FOLDCL_ERROR_INVALID, "room for");
    verify_and_close(&h);
}

static void a_state_of_another_reduction_is_refused(void **state)
{
    static held_trial h;
    static trial_run other;
    start(&h, *state, every_real_state());
    const size_t size = feed_and_save(&h);
    const char *const differences[] = {"type of element", "shape", "set of axes", "operator",
                                       "set of options"};
    for (size_t i = 0; i < COUNT_OF(differences); i++) {
        trial_t t = every_real_state();
        t.dtype = i == 0 ? FOLDCL_BF16 : t.dtype;
        t.shape[0] += i == 1;
        t.axes = i == 2 ? 3 : t.axes;
        t.outputs[3].op = i == 3 ? FOLDCL_MAX : FOLDCL_MIN;
        t.outputs[0].skip_nan = i == 4;
        trial_describe_reduction(&t, false, &other);
        foldcl_state *theirs = NULL;
        expect_ok(foldcl_state_create(*state, &other.reduction, &theirs, &h.error), &h.error);
        expect_refusal(foldcl_state_load(theirs, h.bytes, size, &h.error), &h.error,
                       FOLDCL_ERROR_STATE, differences[i]);
        expect_refusal(foldcl_state_merge(h.state, theirs, &h.error), &h.error, FOLDCL_ERROR_STATE,
                       differences[i]);
        expect_refusal(foldcl_state_feed(h.state, &other.reduction, NULL, NULL, &h.error), &h.error,
                       FOLDCL_ERROR_INVALID, "the state's");
        foldcl_state_destroy(theirs);
    }
    verify_and_close(&h);
}

static void chunks_must_fit_and_results_must_exist(void **state)
{
    static held_trial h;
    start(&h, *state, topk_state());
    const foldcl_reduction *r = &h.run.reduction;
    expect_refusal(foldcl_state_finish(h.state, r, NULL, &h.error), &h.error, FOLDCL_ERROR_INVALID,
                   "no answer yet");
    expect_refusal(foldcl_state_feed(h.state, r, (int64_t[]){0, 1}, NULL, &h.error), &h.error,
                   FOLDCL_ERROR_INVALID, "leaves axis 1");
    const size_t size = feed_and_save(&h);
    expect_refusal(foldcl_state_feed(h.state, r, NULL, NULL, &h.error), &h.error,
                   FOLDCL_ERROR_INVALID, "too many");
    expect_refusal(foldcl_state_merge_saved(h.state, h.bytes, size, &h.error), &h.error,
                   FOLDCL_ERROR_INVALID, "too many");
    expect_refusal(foldcl_state_merge(h.state, h.state, &h.error), &h.error, FOLDCL_ERROR_INVALID,
                   "itself");
    verify_and_close(&h);
}

static void an_empty_chunk_needs_no_memory(void **state)
{
    float gain = 2, sum = 1;
    const foldcl_output output = {.values = {.data = &sum, .dtype = FOLDCL_F32}};
    const foldcl_reduction r = {{.dtype = FOLDCL_F32, .rank = 1, .shape = &(int64_t){0}},
                                .output_count = 1,
                                .outputs = &output,
                                .map = "x * y",
                                .map_inputs = &(foldcl_tensor){.data = &gain, .dtype = FOLDCL_F32},
                                .map_input_count = 1};
    foldcl_state *held = NULL;
    foldcl_error error;
    expect_ok(foldcl_state_create(*state, &r, &held, &error), &error);
    expect_ok(foldcl_state_feed(held, &r, NULL, NULL, &error), &error);
    expect_ok(foldcl_state_finish(held, &r, NULL, &error), &error);
    assert_true(sum == 0);
    foldcl_state_destroy(held);
}

static void failed_work_spoils_a_state_until_a_load(void **state)
{
    static held_trial h;
    const foldcl_context *context = *state;
    start(&h, *state, every_real_state());
    const size_t size = feed_and_save(&h);
    /* Drivers differ in what they do with commands behind a failed event, so this is one. */
    assert_int_equal(clWaitForEvents(1, &h.state->last), 0);
    clReleaseEvent(h.state->last);
    h.state->last = clCreateUserEvent(context->cl, NULL);
    assert_int_equal(clSetUserEventStatus(h.state->last, CL_OUT_OF_RESOURCES), 0);
    expect_refusal(foldcl_state_finish(h.state, &h.run.reduction, NULL, &h.error), &h.error,
                   FOLDCL_ERROR_STATE, "reset it");
    expect_ok(foldcl_state_load(h.state, h.bytes, size, &h.error), &h.error);
    verify_and_close(&h);
}

static void note_progress(void *user, int64_t done, int64_t total)
{
    int64_t *seen = user;
    assert_in_range(done, seen[0] + 1, total);
    seen[0] = done;
    seen[1]++;
}

static void streams_take_any_view_and_report_progress(void **state)
{
    trial_t t = with(((trial_t){FOLDCL_I16,
                                3,
                                {40, 30, 50},
                                {-1, 4000, 45},
                                true,
                                .choices = {FOLDCL_STRATEGY_WORK_ITEM, .vector = 1},
                                .way = BY_HOST,
                                .results = RESULTS_GAPPED,
                                .data = DATA_TIES}),
                     {FOLDCL_ARGMAX});
    for (t.axes = 1; t.axes < 8; t.axes++) {
        int64_t seen[2] = {0, 0};
        t.stream = (foldcl_stream){5000, .progress = note_progress, .progress_user = seen};
        expect(*state, t);
        assert_int_equal(seen[0], 40 * 30 * 50);
        assert_true(seen[1] > 40);
    }
    foldcl_error error;
    t.axes = 0;
    t.stream = (foldcl_stream){.max_memory = 20};
    expect_refusal(trial_try(*state, &t, &error), &error, FOLDCL_ERROR_UNSUPPORTED, "too few");
}

static bool is_third_call(void *user)
{
    return ++*(int *)user == 3;
}

static void a_stream_can_be_stopped(void **state)
{
    trial_t t =
        with(((trial_t){FOLDCL_I16, 1, {60000}, .choices = lean, .way = BY_HOST}), {FOLDCL_SUM});
    int calls = 0;
    const foldcl_more_stream more = {is_third_call};
    t.stream = (foldcl_stream){5000, .progress_user = &calls};
    foldcl_extend(t.stream.reserved, &more, sizeof more);
    foldcl_error error;
    expect_refusal(trial_try(*state, &t, &error), &error, FOLDCL_ERROR_STOPPED, "should_stop");
    assert_int_equal(calls, 3);
    expect(*state, t);
    assert_true(calls > 40);
}

static void count_call(void *user)
{
    ++*(int *)user;
}

static void pages_are_released_after_a_piece_and_within_a_scattered_one(void **state)
{
    trial_t trial =
        with(((trial_t){FOLDCL_F32, 1, {1024}, {4096}, true, .choices = lean, .way = BY_HOST}),
             {FOLDCL_SUM});
    for (uint64_t bound = 0; bound <= 4 << 20; bound += 4 << 20) {
        int calls = 0;
        trial.stream = (foldcl_stream){bound, .progress_user = &calls, .release_pages = count_call};
        expect(*state, trial);
        /* It spans 16 MiB, and a quarter of the bound is 1 MiB. */
        assert_in_range(calls, bound ? 15 : 1, bound ? 17 : 1);
    }
}

static void a_stream_shares_its_pieces_between_contexts(void **state)
{
    foldcl_context *second = new_context((foldcl_context_params){0});
    trial_t trial = every_real_state();
    trial.shape[1] = 20000;
    trial.data = DATA_FACTORS;
    trial.way = BY_HOST;
    trial.stream = (foldcl_stream){40000, &second, 1};
    expect(*state, trial);
    assert_true(stats_of(second).device_allocations > 0);

    /* One would keep this variance in f64, and the other in f32. */
    foldcl_error error;
    second->traits.fp64 = !second->traits.fp64;
    trial.dtype = FOLDCL_I32;
    trial = with(trial, {FOLDCL_VAR, FOLDCL_I64});
    expect_refusal(trial_try(*state, &trial, &error), &error, FOLDCL_ERROR_UNSUPPORTED,
                   "cannot share");
    foldcl_context_destroy(second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operator_in_chunks),
        cmocka_unit_test(indices_count_over_all_reduced_axes),
        cmocka_unit_test(states_of_format_1_still_load),
        cmocka_unit_test(damaged_bytes_are_refused_and_change_nothing),
        cmocka_unit_test(a_state_of_another_reduction_is_refused),
        cmocka_unit_test(chunks_must_fit_and_results_must_exist),
        cmocka_unit_test(an_empty_chunk_needs_no_memory),
        cmocka_unit_test(failed_work_spoils_a_state_until_a_load),
        cmocka_unit_test(streams_take_any_view_and_report_progress),
        cmocka_unit_test(a_stream_can_be_stopped),
        cmocka_unit_test(pages_are_released_after_a_piece_and_within_a_scattered_one),
        cmocka_unit_test(a_stream_shares_its_pieces_between_contexts),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
