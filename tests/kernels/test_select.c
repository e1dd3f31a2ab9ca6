/* Each method of finding quantiles and top-k, on the data that tests a search hardest.
 */
#include "support.h"

static const double three[] = {0.01, 0.5, 0.99}, ends[] = {1, 0, 0.5, 0.5, 1e-9, 0.37};

#define THREE FOLDCL_QUANTILE, .q = three, .q_count = COUNT_OF(three)
#define ENDS FOLDCL_QUANTILE, .q = ends, .q_count = COUNT_OF(ends)

static void expect_method(foldcl_context *context, trial_t trial, const char *words)
{
    static char text[1 << 16];
    foldcl_error error;
    trial_run run;
    trial.way = BY_PLAN;
    expect_ok(trial_open(context, &trial, &(trial_input){0}, &run, &error), &error);
    foldcl_plan_explain(run.plan, text, sizeof text);
    trial_close(&run);
    if (!strstr(text, words))
        fail_msg("%s is not planned with \"%s\":\n%.1500s", trial_describe(&trial).text, words,
                 text);
}

static void expect_all_data(foldcl_context *context, trial_t trial, const char *words)
{
    static const data_kind kinds[] = {DATA_RANDOM,   DATA_ASCENDING,  DATA_DESCENDING,
                                      DATA_CONSTANT, DATA_TWO_VALUED, DATA_HEAVY_TAILED,
                                      DATA_TIES,     DATA_SPECIAL,    DATA_GAPS,
                                      DATA_OFFSET,   DATA_WIDE};
    if (foldcl_dtype_size(trial.dtype) == 8 && is_real(trial.dtype) && !context->traits.fp64)
        trial.dtype = FOLDCL_I64;
    expect_method(context, trial, words);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        trial.data = kinds[i];
        trial.seed = i;
        expect(context, trial);
    }
}

static trial_t segmented(trial_t trial, trial_lengths lengths, int64_t count)
{
    trial.lengths = lengths;
    trial.segments = count;
    return trial;
}

static void short_slices_are_sorted(void **state)
{
    const fcl_quirks *quirks = &((foldcl_context *)*state)->traits.quirks;
    if (quirks->breaks_networks || quirks->small_blocks)
        skip_because("this driver gets no sorting networks");
    expect_all_data(*state, with(matrix(FOLDCL_F32, 301, 33, ALONG_ROWS), {ENDS}), "tray");
    expect_all_data(*state, with(matrix(FOLDCL_U64, 7, 70, DOWN_COLUMNS), {FOLDCL_MEDIAN}),
                    "network");
    trial_t bins = {FOLDCL_F16, 4, {9, 3, 11, 2}, .axes = 2U | 8U, .where = MASK_INPUT};
    expect_all_data(*state, with(bins, {THREE, .skip_nan = true}), "network");
}

static void teams_narrow_in(void **state)
{
    expect_all_data(*state, with(matrix(FOLDCL_F32, 13, 203, ALONG_ROWS), {ENDS}), "a team");
    expect_all_data(*state, with(matrix(FOLDCL_U32, 9, 3001, ALONG_ROWS), {ENDS}), "a team");
    expect_all_data(*state,
                    with(matrix(FOLDCL_F64, 300, 21, DOWN_COLUMNS), {THREE, .skip_nan = true}),
                    "a team");
}

static void groups_share_long_slices(void **state)
{
    expect_all_data(*state, with(matrix(FOLDCL_U16, 1, 100003, ALONG_ROWS), {THREE}), "all groups");
    expect_all_data(*state,
                    with(matrix(FOLDCL_F64, 20011, 3, DOWN_COLUMNS),
                         {ENDS, .method = FOLDCL_METHOD_NEAREST, .skip_nan = true}),
                    "all groups");
}

static void a_sample_brackets_the_longest(void **state)
{
    if (((foldcl_context *)*state)->traits.quirks.small_blocks)
        skip_because("this driver gets no samples");
    static const double q[] = {0, 0.5, 0.999, 1};
    expect_all_data(
        *state, with(matrix(FOLDCL_F32, 1, 1100003, ALONG_ROWS), {FOLDCL_MEDIAN, .skip_nan = true}),
        "a sample");
    expect_all_data(*state,
                    with(matrix(FOLDCL_I32, 1, 1100003, ALONG_ROWS),
                         {FOLDCL_QUANTILE, .q = q, .q_count = COUNT_OF(q)}),
                    "a sample");
}

static void a_sample_squeezes_narrow_types(void **state)
{
    if (((foldcl_context *)*state)->traits.quirks.small_blocks)
        skip_because("this driver gets no samples");
    expect_all_data(*state, with(matrix(FOLDCL_I16, 1, 1100003, ALONG_ROWS), {THREE}),
                    "the values");
    expect_all_data(*state,
                    with(matrix(FOLDCL_F16, 1, 1100003, ALONG_ROWS), {THREE, .skip_nan = true}),
                    "the values");
}

/* As in cl/family/select/scramble.cl. */
static uint64_t scramble(uint64_t x)
{
    x = (x + 1) * UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ x >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return (x ^ x >> 32) * UINT64_C(0xd6e8feb86659fd93);
}

/* The sampled places all lie above the rest, so the bracket misses. Or they lie round them, so that
 * the candidates do not fit. */
static void a_misleading_sample_changes_nothing(void **state)
{
    enum { LENGTH_LOG2 = 21, LENGTH = 1 << LENGTH_LOG2, SAMPLED = 1 << 17 };
    float *data = malloc(LENGTH * sizeof *data);
    assert_non_null(data);
    for (int overflows = 0; overflows < 2; overflows++) {
        data_fill(data, FOLDCL_F32, LENGTH, DATA_UNIFORM, LENGTH, 1);
        for (uint64_t i = 0; i < SAMPLED; i++)
            data[scramble(i) >> (64 - LENGTH_LOG2)] =
                (float)(2 + i) * (overflows && i % 2 ? -1.0F : 1.0F);
        trial_t trial =
            with(matrix(FOLDCL_F32, 1, LENGTH, ALONG_ROWS), {FOLDCL_MEDIAN, .skip_nan = true});
        trial.elements = data;
        expect(*state, trial);
    }
    free(data);
}

static void a_sample_steers_long_columns(void **state)
{
    if (((foldcl_context *)*state)->traits.quirks.small_blocks)
        skip_because("this driver gets no samples");
    static const double quartiles[] = {0.75, 0.25};
    expect_all_data(*state, with(matrix(FOLDCL_F32, 16400, 11, DOWN_COLUMNS), {FOLDCL_MEDIAN}),
                    "steered");
    trial_t masked = matrix(FOLDCL_I16, 16400, 5, DOWN_COLUMNS);
    masked.where = MASK_INPUT;
    expect_all_data(*state, with(masked, {FOLDCL_QUANTILE, .q = quartiles, .q_count = 2}),
                    "steered");
}

/* One column's sample lies above all the rest of it, and the other's below. */
static void a_sample_that_steers_wrongly_changes_nothing(void **state)
{
    enum { LENGTH_LOG2 = 15, LENGTH = 1 << LENGTH_LOG2, SAMPLED = 128 };
    static float data[LENGTH][2];
    data_fill(data, FOLDCL_F32, 2 * (int64_t)LENGTH, DATA_UNIFORM, LENGTH, 1);
    for (uint64_t i = 0; i < SAMPLED; i++) {
        data[scramble(i) >> (64 - LENGTH_LOG2)][0] = (float)(2 + i);
        data[scramble(i) >> (64 - LENGTH_LOG2)][1] = -(float)(2 + i);
    }
    trial_t trial = with(matrix(FOLDCL_F32, LENGTH, 2, DOWN_COLUMNS), {FOLDCL_MEDIAN});
    trial.elements = data;
    expect(*state, trial);
}

static void segments_take_two_teams(void **state)
{
    const trial_t rows = matrix(FOLDCL_F32, 2, 9001, ALONG_ROWS);
    expect_all_data(*state, with(segmented(rows, LENGTHS_ONE_HUGE, 300), {THREE}), "a team");
    expect_all_data(
        *state,
        with(segmented(rows, LENGTHS_POWER_LAW, 300), {FOLDCL_TOPK, .k = 5, .last_index = true}),
        "gathers");
}

/* Each team then has one lane, whose hand is only partly filled. */
static void segments_of_a_short_axis(void **state)
{
    const trial_t rows = segmented(matrix(FOLDCL_I16, 50, 30, ALONG_ROWS), LENGTHS_UNIFORM, 5);
    expect_all_data(*state, with(rows, {ENDS}), "READS_ALONE 1");
    expect_all_data(*state, with(rows, {FOLDCL_TOPK, .k = 4}), "READS_ALONE 1");
}

static void large_k_is_gathered(void **state)
{
    if (((foldcl_context *)*state)->traits.quirks.most_turns)
        skip_because("this driver cuts long loops short, so its top-k is split");
    expect_all_data(*state,
                    with(matrix(FOLDCL_BF16, 5, 3001, ALONG_ROWS), {FOLDCL_TOPK, .k = 1000}),
                    "gathers");
    trial_t reversed = {FOLDCL_I64,         2, {5003, 2}, {-2, 1}, true, .axes = DOWN_COLUMNS,
                        .where = MASK_INPUT};
    expect_all_data(
        *state,
        with(segmented(reversed, LENGTHS_ONE_HUGE, 3), {FOLDCL_TOPK, .k = 3000, .smallest = true}),
        "LISTS_IN_SCRATCH 1");
}

static void a_group_too_small_to_shortlist_gathers(void **state)
{
    if (((foldcl_context *)*state)->traits.quirks.most_turns)
        skip_because("this driver cuts long loops short, so its top-k is split");
    foldcl_context *context = new_gpu_context();
    context->traits.max_group = 32;
    expect_all_data(context, with(matrix(FOLDCL_I16, 5, 3001, ALONG_ROWS), {FOLDCL_TOPK, .k = 600}),
                    "gathers");
    foldcl_context_destroy(context);
}

static void twins_share_short_rows(void **state)
{
    const fcl_quirks *quirks = &((foldcl_context *)*state)->traits.quirks;
    if (quirks->breaks_networks || quirks->small_blocks)
        skip_because("this driver gets no sorting networks");
    expect_all_data(*state, with(matrix(FOLDCL_F32, 77, 61, ALONG_ROWS), {FOLDCL_TOPK, .k = 7}),
                    "two lanes");
    expect_all_data(*state,
                    with(matrix(FOLDCL_U8, 77, 100, ALONG_ROWS),
                         {FOLDCL_TOPK, .k = 5, .smallest = true, .last_index = true}),
                    "two lanes");
}

static void skip_without_shortlists(void **state)
{
    if (((foldcl_context *)*state)->traits.quirks.small_blocks)
        skip_because("this driver gets no shortlists");
}

/* On a GPU of NVIDIA's, 2-byte reals are compared in pairs. */
static void a_shortlist_of_few_compares_all_pairs(void **state)
{
    skip_without_shortlists(state);
    expect_all_data(*state, with(matrix(FOLDCL_BF16, 33, 389, ALONG_ROWS), {FOLDCL_TOPK, .k = 8}),
                    "shortlist/few.cl");
    const trial_t reversed = {
        FOLDCL_I64, 2, {21, 128}, {128, -1}, true, .axes = ALONG_ROWS, .where = MASK_CAUSAL};
    expect_all_data(*state, with(reversed, {FOLDCL_TOPK, .k = 3, .smallest = true}),
                    "shortlist/few.cl");
}

static void a_longer_shortlist_fills_buckets(void **state)
{
    skip_without_shortlists(state);
    expect_all_data(*state,
                    with(matrix(FOLDCL_F16, 13, 403, ALONG_ROWS),
                         {FOLDCL_TOPK, .k = 20, .smallest = true, .last_index = true}),
                    "shortlist/buckets.cl");
    trial_t masked = matrix(FOLDCL_F64, 9, 500, ALONG_ROWS);
    masked.where = MASK_INPUT;
    expect_all_data(*state, with(masked, {FOLDCL_TOPK, .k = 100}), "shortlist/buckets.cl");
}

static void a_shortlist_reads_a_long_row_twice(void **state)
{
    skip_without_shortlists(state);
    expect_all_data(*state, with(matrix(FOLDCL_I16, 3, 40001, ALONG_ROWS), {FOLDCL_TOPK, .k = 100}),
                    "HOLDS 0");
}

/* With any of these periods, the large elements all fall to a few peaks. Far more than k then lie
 * above the first floor, none of them tied. */
static void a_shortlist_raises_a_low_floor(void **state)
{
    enum { ROWS = 3, LENGTH = 2048 };
    skip_without_shortlists(state);
    static float data[ROWS * LENGTH];
    for (int period = 16; period <= 128; period *= 2) {
        data_fill(data, FOLDCL_F32, COUNT_OF(data), DATA_UNIFORM, LENGTH, (uint64_t)period);
        for (size_t i = 0; i < COUNT_OF(data); i++)
            data[i] += (int)i % period < 4 ? 10.0F : 0.0F;
        for (int64_t k = 12; k <= 24; k *= 2) {
            trial_t trial =
                with(matrix(FOLDCL_F32, ROWS, LENGTH, ALONG_ROWS), {FOLDCL_TOPK, .k = k});
            expect_method(*state, trial, "shortlists");
            trial.elements = data;
            expect(*state, trial);
        }
    }
}

/* Small teams count, and larger ones sort. */
static void teams_keep_a_threshold_on_long_rows(void **state)
{
    static const int64_t sizes[][2] = {{8, 17001}, {100, 40003}, {3, 19001}};
    static const foldcl_dtype dtypes[] = {FOLDCL_BF16, FOLDCL_F32, FOLDCL_F16};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const trial_t rows = matrix(dtypes[i], 5, sizes[i][1], ALONG_ROWS);
        expect_all_data(
            *state,
            with(rows, {FOLDCL_TOPK, .k = sizes[i][0], .smallest = i == 2, .last_index = i == 1}),
            "a threshold");
    }
}

static void long_lists_are_merged_in_tiles(void **state)
{
    (void)state;
    foldcl_context *context = new_gpu_context();
    const bool may_merge =
        !context->traits.quirks.small_blocks && !context->traits.quirks.few_registers;
    /* A group of 32 then holds a whole list in its registers. */
    context->traits.compute_units = 1;
    context->traits.local_bytes =
        context->traits.max_group == 32 ? 8400 : context->traits.local_bytes;
    if (may_merge)
        expect_all_data(context,
                        with(matrix(FOLDCL_F32, 2, 15001, ALONG_ROWS), {FOLDCL_TOPK, .k = 9000}),
                        "merge_tiles:");
    foldcl_context_destroy(context);
    if (!may_merge)
        skip_because("this driver's work-items have no room to merge in");
}

/* As in sift.cl, each stratum has one element in the sample. If those are the best, too few reach
 * the floor. If they are the worst, too many do. */
static void expect_misled(foldcl_context *context, trial_t trial, int stratum_log2)
{
    const int64_t length = trial.shape[1];
    float *data = malloc((size_t)length * sizeof *data);
    assert_non_null(data);
    trial.elements = data;
    for (int sign = -1; sign <= 1; sign += 2) {
        data_fill(data, FOLDCL_F32, length, DATA_UNIFORM, length, 1);
        for (uint64_t i = 0; i < (uint64_t)length >> stratum_log2; i++)
            data[(i << stratum_log2) + (scramble(i) >> (64 - stratum_log2))] =
                (float)sign * (float)(2 + i);
        expect(context, trial);
    }
    free(data);
}

static void top_k_samples_a_long_row(void **state)
{
    if (((foldcl_context *)*state)->traits.quirks.most_turns)
        skip_because("this driver gets no samples");
    const trial_t trial =
        with(matrix(FOLDCL_F32, 1, 1 << 18, ALONG_ROWS), {FOLDCL_TOPK, .k = 17000});
    expect_all_data(*state, trial, "radix select");
    expect_method(*state, trial, "sift_row");
    expect_misled(*state, trial, 7);
}

static void a_short_sifted_list_compares_all_pairs(void **state)
{
    if (((foldcl_context *)*state)->traits.quirks.most_turns)
        skip_because("this driver gets no samples");
    foldcl_context *context = new_gpu_context();
    context->traits.compute_units = 16;
    trial_t trial = with(matrix(FOLDCL_F32, 1, 1 << 18, ALONG_ROWS), {FOLDCL_TOPK, .k = 300});
    expect_all_data(context, trial, "rank_sifted");
    expect_misled(context, trial, 3);
    /* This mask leaves fewer than k. */
    trial.where = MASK_CAUSAL;
    expect_all_data(context, trial, "rank_sifted");
    foldcl_context_destroy(context);
}

static void a_cpu_bisects_and_sieves(void **state)
{
    (void)state;
    foldcl_context *context = new_context((foldcl_context_params){0});
    const bool is_cpu = context->traits.cpu;
    if (is_cpu) {
        expect_all_data(context, with(matrix(FOLDCL_F32, 70, 33, ALONG_ROWS), {FOLDCL_MEDIAN}),
                        "transposed");
        expect_all_data(context,
                        with(matrix(FOLDCL_BF16, 70, 257, ALONG_ROWS),
                             {FOLDCL_TOPK, .k = 8, .last_index = true}),
                        "sieves");
        trial_t masked = {FOLDCL_F64,          2, {70, 2001}, {2001, -1}, true, .axes = ALONG_ROWS,
                          .where = MASK_CAUSAL};
        expect_all_data(context, with(masked, {FOLDCL_TOPK, .k = 300}), "sieves");
        expect_all_data(context, with(matrix(FOLDCL_F32, 13, 1003, ALONG_ROWS), {ENDS}), "bisects");
        expect_all_data(context, with(matrix(FOLDCL_I64, 70, 37, DOWN_COLUMNS), {THREE}),
                        "bisects");
        expect_all_data(
            context,
            with(matrix(FOLDCL_F16, 500, 3, DOWN_COLUMNS), {FOLDCL_MEDIAN, .skip_nan = true}),
            "bisects");
        expect_all_data(
            context,
            with(segmented(matrix(FOLDCL_F32, 1, 200003, ALONG_ROWS), LENGTHS_ONE_HUGE, 50),
                 {FOLDCL_MEDIAN}),
            "narrow_slices");
        expect_all_data(context, with(matrix(FOLDCL_F32, 1, 300007, ALONG_ROWS), {THREE}),
                        "all groups");
    }
    foldcl_context_destroy(context);
    if (!is_cpu)
        skip_because("the device is not a CPU");
}

static void a_mask_does_not_hide_the_last_ordinal(void **state)
{
    (void)state;
    foldcl_context *context = new_context((foldcl_context_params){0});
    trial_t trial =
        with(matrix(FOLDCL_F32, 40, 50, ALONG_ROWS), {FOLDCL_TOPK, .k = 30, .smallest = true});
    trial.where = MASK_INPUT;
    trial.data = DATA_GAPS;
    expect(context, trial);
    foldcl_context_destroy(context);
}

static void a_hand_too_large_to_mark_gets_no_sample(void **state)
{
    trial_t trial = with(matrix(FOLDCL_F32, 1, 600001, ALONG_ROWS), {FOLDCL_MEDIAN});
    trial.choices = (foldcl_choices){.vector = 16, .unroll = 8};
    expect(*state, trial);
}

/* No f64 lies between these. */
static void timestamps_keep_their_digits(void **state)
{
    const int64_t start = INT64_C(1700000000000000001);
    int64_t times[] = {start + 4, start, start + 2}, found[2] = {0};
    const foldcl_output output = {FOLDCL_QUANTILE,
                                  {.data = found, FOLDCL_I64, 1, (int64_t[]){2}},
                                  .q = (double[]){0.5, 0.6},
                                  .q_count = 2};
    const foldcl_reduction all = {
        {.data = times, FOLDCL_I64, 1, (int64_t[]){3}}, .outputs = &output, .output_count = 1};
    foldcl_error error;
    expect_ok(foldcl_reduce_host(*state, &all, &error), &error);
    assert_int_equal(found[0], start + 2);
    assert_in_range(found[1], start + 2, start + 4);
    expect_all_data(*state,
                    with(matrix(FOLDCL_I64, 9, 150, ALONG_ROWS), {ENDS, .dtype = FOLDCL_I64}),
                    "a team");
}

typedef struct {
    int64_t done, calls;
} progress_t;

static void note_progress(void *user, int64_t done, int64_t total)
{
    progress_t *progress = user;
    assert_in_range(done, progress->done, total);
    progress->done = done;
    progress->calls++;
}

/* 8 bits or more are found in each pass, and a piece has over a quarter of the memory. */
static void streams_take_few_passes(void **state)
{
    trial_t trial = with(matrix(FOLDCL_F32, 300000, 3, DOWN_COLUMNS), {FOLDCL_MEDIAN});
    progress_t progress = {0};
    trial.way = BY_HOST;
    trial.stream = (foldcl_stream){1 << 20, .progress = note_progress, .progress_user = &progress};
    expect(*state, trial);
    assert_int_equal(progress.done, 900000);
    assert_in_range(progress.calls, 2 * 4, 4 * 14 + 1);
}

/* With one compute unit, even a GPU samples inputs of this size. */
static int open_small_gpu(void **state)
{
    foldcl_context *context = *state = new_gpu_context();
    context->traits.compute_units = 1;
    return 0;
}

/* An argument is a pattern for the names of the tests to run. */
int main(int argc, char **argv)
{
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_slices_are_sorted),
        cmocka_unit_test(teams_narrow_in),
        cmocka_unit_test(groups_share_long_slices),
        cmocka_unit_test(a_sample_brackets_the_longest),
        cmocka_unit_test(a_sample_squeezes_narrow_types),
        cmocka_unit_test(a_misleading_sample_changes_nothing),
        cmocka_unit_test(a_sample_steers_long_columns),
        cmocka_unit_test(a_sample_that_steers_wrongly_changes_nothing),
        cmocka_unit_test(segments_take_two_teams),
        cmocka_unit_test(segments_of_a_short_axis),
        cmocka_unit_test(large_k_is_gathered),
        cmocka_unit_test(a_group_too_small_to_shortlist_gathers),
        cmocka_unit_test(twins_share_short_rows),
        cmocka_unit_test(a_shortlist_of_few_compares_all_pairs),
        cmocka_unit_test(a_longer_shortlist_fills_buckets),
        cmocka_unit_test(a_shortlist_reads_a_long_row_twice),
        cmocka_unit_test(a_shortlist_raises_a_low_floor),
        cmocka_unit_test(teams_keep_a_threshold_on_long_rows),
        cmocka_unit_test(long_lists_are_merged_in_tiles),
        cmocka_unit_test(top_k_samples_a_long_row),
        cmocka_unit_test(a_short_sifted_list_compares_all_pairs),
        cmocka_unit_test(a_cpu_bisects_and_sieves),
        cmocka_unit_test(a_mask_does_not_hide_the_last_ordinal),
        cmocka_unit_test(a_hand_too_large_to_mark_gets_no_sample),
        cmocka_unit_test(timestamps_keep_their_digits),
        cmocka_unit_test(streams_take_few_passes),
    };
    return cmocka_run_group_tests(tests, open_small_gpu, close_context);
}
