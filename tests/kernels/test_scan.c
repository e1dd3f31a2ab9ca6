/* Scans. test_families.c and test_property.c have more plans and views. */
#include "family/scan/detail.h"
#include "jobs.h"
#include "pure.h"

#include <math.h>

/* The device's own plans, and a GPU's. */
static foldcl_context *contexts[2];
static foldcl_error error;

static const foldcl_scan forward, exclusive = {.exclusive = true};

static foldcl_tensor line(void *data, foldcl_dtype dtype, const int64_t *length)
{
    return (foldcl_tensor){NULL, data, dtype, 1, length};
}

static foldcl_reduction scan_of(foldcl_tensor input, const foldcl_scan *scan,
                                const foldcl_output *output)
{
    return (foldcl_reduction){input, .output_count = 1, .outputs = output, .scan = scan};
}

static void expect_everywhere(trial_t trial)
{
    for (size_t c = 0; c < COUNT_OF(contexts); c++)
        expect(contexts[c], trial);
}

static void each_direction_gives_the_manuals_sums(void **state)
{
    (void)state;
    static const float wanted[4][3] = {{3, 4, 8}, {0, 3, 4}, {8, 5, 4}, {5, 4, 0}};
    const int64_t three = 3;
    for (size_t i = 0; i < 4 * COUNT_OF(contexts); i++) {
        float x[] = {3, 1, 4};
        const foldcl_scan scan = {i & 1U, i & 2U};
        const foldcl_output sum = {FOLDCL_SUM, line(x, FOLDCL_F32, &three)};
        const foldcl_reduction r = scan_of(sum.values, &scan, &sum);
        expect_ok(foldcl_reduce_host(contexts[i / 4], &r, &error), &error);
        assert_memory_equal(x, wanted[i % 4], sizeof x);
    }
}

static void an_exclusive_scan_starts_with_the_identity(void **state)
{
    (void)state;
    static const struct {
        foldcl_dtype dtype;
        double max, min;
    } types[] = {{FOLDCL_F16, -INFINITY, INFINITY},
                 {FOLDCL_I8, -128, 127},
                 {FOLDCL_U16, 0, 65535},
                 {FOLDCL_BOOL, 0, 1},
                 {FOLDCL_I32, INT32_MIN, INT32_MAX}};
    const int64_t one = 1;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        int32_t x = 0, index = 0;
        float first[3] = {0};
        const foldcl_output outputs[] = {
            {FOLDCL_MAX, line(&first[0], FOLDCL_F32, &one), line(&index, FOLDCL_I32, &one)},
            {FOLDCL_MIN, line(&first[1], FOLDCL_F32, &one)},
            {FOLDCL_PROD, line(&first[2], FOLDCL_F32, &one)}};
        foldcl_reduction r = scan_of(line(&x, types[i].dtype, &one), &exclusive, outputs);
        r.output_count = 3;
        expect_ok(foldcl_reduce_host(contexts[0], &r, &error), &error);
        assert_true(first[0] == (float)types[i].max && first[1] == (float)types[i].min &&
                    first[2] == 1);
        assert_int_equal(index, -1);
    }
}

static void a_left_out_element_repeats_the_running_value(void **state)
{
    (void)state;
    const int64_t six = 6;
    for (size_t c = 0; c < COUNT_OF(contexts); c++) {
        float x[] = {NAN, 2, 9, NAN, 4, 1}, means[6];
        int32_t places[6];
        const foldcl_output outputs[] = {
            {FOLDCL_MEAN, line(means, FOLDCL_F32, &six), .skip_nan = true},
            {FOLDCL_ARGMAX, .indices = line(places, FOLDCL_I32, &six), .skip_nan = true}};
        foldcl_reduction r = scan_of(line(x, FOLDCL_F32, &six), &forward, outputs);
        r.output_count = 2;
        r.where = "i0 != 2";
        expect_ok(foldcl_reduce_host(contexts[c], &r, &error), &error);
        assert_true(isnan(means[0]) && means[1] == 2 && means[2] == 2 && means[3] == 2 &&
                    means[4] == 3);
        assert_memory_equal(places, ((int32_t[]){-1, 1, 1, 1, 4, 4}), sizeof places);
    }
}

/* Three to a call, so that there are few programs. */
static void every_operator(void **state)
{
    (void)state;
    trial_t trial = scanning(matrix(FOLDCL_F32, 3, 1501, ALONG_ROWS));
    trial.data = DATA_FACTORS;
    trial.output_count = 0;
    for (foldcl_op op = FOLDCL_SUM; op <= FOLDCL_SIZE; op++) {
        const bool is_arg = op == FOLDCL_ARGMIN || op == FOLDCL_ARGMAX;
        if (op != FOLDCL_TOPK)
            trial.outputs[trial.output_count++] = (trial_output){op, .no_values = is_arg};
        if (trial.output_count < 3)
            continue;
        expect_everywhere(trial);
        trial.output_count = 0;
    }
    assert_int_equal(trial.output_count, 0);
}

/* On a GPU these end just before, at and after the end of a lane's rows and of a tile. */
static void lengths_and_columns_around_each_edge(void **state)
{
    (void)state;
    static const int64_t lengths[] = {1, 2, 16, 17, 18, 35, 543, 544, 545, 2177, 4352, 4353, 30011};
    static const int64_t columns[] = {1, 3, 31, 67};
    for (size_t i = 0; i < COUNT_OF(lengths) * COUNT_OF(columns); i++) {
        const int64_t length = lengths[i / COUNT_OF(columns)],
                      inner = columns[i % COUNT_OF(columns)];
        trial_t trial = {FOLDCL_I32, 3, {1 + 20000 / length / inner, length, inner}, .axes = 2};
        trial.choices.unroll = 16;
        expect_everywhere(
            scanning(with(trial, {FOLDCL_SUM, FOLDCL_I32}), .reverse = true, .in_place = true));
    }
}

/* A CPU's strips hold the ends of several slices, or part of a row. The longest has splits, and
 * bypasses the cache. */
static void dense_scans_in_a_cpus_vectors(void **state)
{
    (void)state;
    static const int64_t lengths[] = {1, 2, 5, 16, 33, 257, 100003, 1500001}, columns[] = {1, 3, 7};
    static const trial_output outputs[] = {
        {FOLDCL_LOGSUMEXP}, {FOLDCL_SUM}, {FOLDCL_SUM, FOLDCL_I64}};
    for (size_t i = 0; i < COUNT_OF(lengths) * COUNT_OF(columns); i++) {
        const size_t kind = i % COUNT_OF(columns);
        const int64_t length = lengths[i / COUNT_OF(columns)];
        const trial_t trial = {
            FOLDCL_F32, 3, {1 + 3001 / length, length, columns[kind]}, .axes = 2};
        expect(contexts[0],
               scanning(with_outputs(trial, &outputs[kind], 1), .exclusive = kind == 1));
    }
}

static void expect_collected(trial_t trial)
{
    const pure_t *p = planned(trial, &contexts[0]->traits, NULL);
    if (!DETAIL_OF(const fcl_scan_detail, &p->schedule)->program.collects_lines)
        fail_msg("no lines are collected for %s", trial_describe(&trial).text);
    expect(contexts[0], trial);
}

/* Results of 32 MiB, in rows that start anywhere in a line of memory. */
static void a_cpu_stores_unaligned_rows_in_whole_lines(void **state)
{
    (void)state;
    const fcl_traits *traits = &contexts[0]->traits;
    if (!traits->cpu || traits->quirks.small_blocks || traits->quirks.drops_copied_stores)
        skip_because("only a CPU that scans in vectors collects lines");
    /* Wide rows, narrow rows in splits, and rows so few that one turn takes them all. */
    static const int64_t shapes[][3] = {{1, 203, 41399}, {1, 64037, 131}, {7, 3, 399459}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const trial_t t = {FOLDCL_F32, 3, {shapes[i][0], shapes[i][1], shapes[i][2]}, .axes = 2};
        expect_collected(scanning(with(t, {FOLDCL_SUM}), .reverse = i == 1, .in_place = i == 2));
    }
    /* Two targets, with half a line and with two lines in each vector. */
    const trial_t halves = matrix(FOLDCL_F16, 83, 40430, DOWN_COLUMNS);
    expect_collected(scanning(with(halves, {FOLDCL_MAX, FOLDCL_F16, .indices = FOLDCL_I64})));
}

static void every_prefix_of_2_to_the_28_elements_is_accurate(void **state)
{
    (void)state;
    const int64_t count = MANY_ELEMENTS;
    if (contexts[0]->info.max_alloc_bytes < 4 * (uint64_t)count)
        skip_because("the device cannot hold a buffer of 1 GiB");
    trial_t trial =
        scanning(with(matrix(FOLDCL_F16, 1, count, ALONG_ROWS), {FOLDCL_SUM, FOLDCL_F32}));
    trial.data = DATA_CONSTANT;
    expect(contexts[0], trial);
    trial.shape[1] = count / 8;
    expect(contexts[1], trial);
}

/* h = a * h + b in integers that wrap, so that any change of order shows. */
static const char recurrence[] =
    "typedef struct { uint a, b; } state_t;\n"
    "state_t identity(void) { state_t s = {1, 0}; return s; }\n"
    "state_t merge(state_t s, state_t t) { state_t u = {t.a * s.a, t.a * s.b + t.b}; return u; }\n"
    "void take(state_t *s, value_t x, long index) { state_t t = {x.x, x.y + index}; *s = merge(*s, "
    "t); }\n"
    "uint finish(state_t s, long length) { return s.b + length; }\n";

enum { STEPS = 40009, MOST_COLUMNS = 70 };

typedef struct {
    int64_t columns;
    bool reverse, has_segments;
    uint64_t max_memory;
    foldcl_choices choices;
} recurrence_t;

static void expect_recurrence(foldcl_context *context, recurrence_t how)
{
    static uint8_t a[STEPS * MOST_COLUMNS], b[STEPS];
    static uint32_t h[STEPS * MOST_COLUMNS];
    uint64_t random = 5;
    for (int64_t i = 0; i < STEPS * how.columns; i++)
        a[i] = b[i % STEPS] = (uint8_t)(random_next(&random) | 1U);
    int32_t offsets[] = {0, 5, 5, 31000, STEPS};
    const int64_t shape[] = {STEPS, how.columns}, column[] = {STEPS, 1}, five = 5;
    const foldcl_scan scan = {.reverse = how.reverse};
    const foldcl_output output = {.own = recurrence, .values = {NULL, h, FOLDCL_U32, 2, shape}};
    const foldcl_tensor second = {NULL, b, FOLDCL_U8, 2, column},
                        segments = line(offsets, FOLDCL_I32, &five);
    const foldcl_reduction r = {{NULL, a, FOLDCL_U8, 2, shape},
                                (int[]){0},
                                1,
                                1,
                                &output,
                                how.choices,
                                .scan = &scan,
                                .map = "(float2)(x, y)",
                                .map_inputs = &second,
                                .map_input_count = 1,
                                .segments = how.has_segments ? &segments : NULL,
                                .stream = &(foldcl_stream){how.max_memory}};
    expect_ok(foldcl_reduce_host(context, &r, &error), &error);
    for (int64_t i = 0; i < how.columns * (how.has_segments ? 4 : 1); i++) {
        const int64_t c = i % how.columns, begin = offsets[i / how.columns];
        const int64_t length = (how.has_segments ? offsets[i / how.columns + 1] : STEPS) - begin;
        uint32_t wanted = 0;
        for (int64_t step = 0; step < length; step++) {
            const int64_t index = how.reverse ? length - 1 - step : step,
                          at = (begin + index) * how.columns + c;
            wanted = a[at] * wanted + b[begin + index] + (uint32_t)index;
            assert_int_equal(h[at], (uint32_t)(wanted + step + 1));
        }
    }
}

static void an_own_operator_need_not_commute(void **state)
{
    (void)state;
    static const recurrence_t ways[] = {{1},
                                        {3, .choices.splits = 37},
                                        {MOST_COLUMNS, .choices.splits = 9},
                                        {1, true, true},
                                        {3, true, true, .choices.splits = 37},
                                        {3, true, .max_memory = 200000},
                                        {1, true, true, 100000}};
    for (size_t i = 0; i < COUNT_OF(ways) * COUNT_OF(contexts); i++)
        expect_recurrence(contexts[i % 2], ways[i / 2]);
}

/* A pair is a value like any other, outside scans too. */
static void an_own_reduction_takes_complex_numbers(void **state)
{
    (void)state;
    float x[100][2], total = 0;
    for (int i = 0; i < 100; i++) {
        x[i][0] = (float)i;
        x[i][1] = i == 7 ? NAN : 2;
    }
    const int64_t length = 100;
    const foldcl_output output = {
        .own = "typedef sum_t state_t;\n"
               "state_t identity(void) { return 0; }\n"
               "void take(state_t *s, value_t x, long index) { *s += x; }\n"
               "state_t merge(state_t a, state_t b) { return a + b; }\n"
               "float finish(state_t s, long length) { return s.x - s.y; }\n",
        .values = {NULL, &total, FOLDCL_F32},
        .skip_nan = true};
    const foldcl_reduction r = scan_of(line(x, FOLDCL_C64, &length), NULL, &output);
    for (size_t c = 0; c < COUNT_OF(contexts); c++) {
        expect_ok(foldcl_reduce_host(contexts[c], &r, &error), &error);
        assert_true(total == 4950 - 7 - 2 * 99);
    }
}

static void the_same_call_gives_the_same_bits(void **state)
{
    (void)state;
    static job_t job;
    for (size_t c = 0; c < COUNT_OF(contexts); c++) {
        open_job(contexts[c],
                 scanning(with(matrix(FOLDCL_F32, 1, 5000011, ALONG_ROWS), {FOLDCL_SUM})), &job);
        unsigned char *copies[2] = {NULL, NULL};
        for (int run = 0; run < 6; run++) {
            submit(&job, (foldcl_submit){0});
            free(copies[run > 0]);
            expect_ok(trial_fetch(contexts[c], &job.run.outputs[0].values, job.run.tensor.count,
                                  &copies[run > 0], &error),
                      &error);
            assert_true(run == 0 ||
                        memcmp(copies[0], copies[1], 4 * (size_t)job.run.tensor.count) == 0);
        }
        free(copies[0]);
        free(copies[1]);
        close_job(&job);
    }
}

static void bad_offsets_in_a_buffer_touch_nothing_else(void **state)
{
    (void)state;
    static job_t job;
    const int32_t offsets[] = {900, -5, INT32_MAX, 3, INT32_MIN, 700};
    trial_t trial =
        scanning(with(matrix(FOLDCL_F32, 2, 1000, ALONG_ROWS), {FOLDCL_SUM}), .reverse = true);
    trial.lengths = LENGTHS_UNIFORM;
    trial.segments = COUNT_OF(offsets) - 1;
    trial.choices.splits = 3;
    for (size_t c = 0; c < COUNT_OF(contexts); c++) {
        open_job(contexts[c], trial, &job);
        assert_int_equal(clEnqueueWriteBuffer(contexts[c]->queue, job.run.segments.buffer, CL_TRUE,
                                              0, sizeof offsets, offsets, 0, NULL, NULL),
                         CL_SUCCESS);
        submit(&job, (foldcl_submit){0});
        unsigned char *copy = NULL;
        expect_ok(trial_fetch(contexts[c], &job.run.outputs[0].values, job.run.tensor.count, &copy,
                              &error),
                  &error);
        for (int64_t i = 0; i < 4 * (int64_t)GUARD; i++)
            assert_true(copy[i] == POISON && copy[4 * job.run.tensor.count - 1 - i] == POISON);
        free(copy);
        close_job(&job);
    }
}

static void refuse(foldcl_reduction r, const char *words)
{
    expect_refusal(foldcl_reduce_host(contexts[0], &r, &error), &error, FOLDCL_ERROR_INVALID,
                   words);
}

static void bad_scans_are_refused_with_the_cause(void **state)
{
    (void)state;
    float x[7] = {0}, y[5][6];
    const int64_t six = 6, shape[] = {2, 3};
    foldcl_output outputs[5];
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        outputs[i] = (foldcl_output){FOLDCL_SUM, line(y[i], FOLDCL_F32, &six)};
    const foldcl_reduction good = scan_of(line(x, FOLDCL_F32, &six), &forward, outputs);
    foldcl_reduction r = good;
    r.input = (foldcl_tensor){NULL, x, FOLDCL_F32, 2, shape};
    refuse(r, "a scan runs along one axis, but the input has 2: name one");
    r.axes = (int[]){1};
    r.axis_count = 1;
    refuse(r, "outputs[0].values has rank 1, but the input has rank 2");
    r = good;
    r.output_count = 5;
    refuse(r, "at most 4 result tensors");
    r = good;
    r.bins = &(foldcl_bins){2, .high = 1};
    refuse(r, "a scan cannot have bins");
    r = good;
    r.scan = &(foldcl_scan){.reserved[3] = 1};
    refuse(r, "reserved");
    foldcl_state *kept = NULL;
    expect_refusal(foldcl_state_create(contexts[0], &good, &kept, &error), &error,
                   FOLDCL_ERROR_INVALID, "a state cannot have a scan");
    outputs[0].values.data = x + 1;
    refuse(good, "not exactly in place");
    outputs[0].op = FOLDCL_MEDIAN;
    refuse(good, "a scan cannot have median");
}

int main(int argc, char **argv)
{
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_direction_gives_the_manuals_sums),
        cmocka_unit_test(an_exclusive_scan_starts_with_the_identity),
        cmocka_unit_test(a_left_out_element_repeats_the_running_value),
        cmocka_unit_test(every_operator),
        cmocka_unit_test(lengths_and_columns_around_each_edge),
        cmocka_unit_test(dense_scans_in_a_cpus_vectors),
        cmocka_unit_test(a_cpu_stores_unaligned_rows_in_whole_lines),
        cmocka_unit_test(every_prefix_of_2_to_the_28_elements_is_accurate),
        cmocka_unit_test(an_own_operator_need_not_commute),
        cmocka_unit_test(an_own_reduction_takes_complex_numbers),
        cmocka_unit_test(the_same_call_gives_the_same_bits),
        cmocka_unit_test(bad_offsets_in_a_buffer_touch_nothing_else),
        cmocka_unit_test(bad_scans_are_refused_with_the_cause),
    };
    contexts[0] = new_context((foldcl_context_params){0});
    contexts[1] = new_gpu_context();
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    foldcl_context_destroy(contexts[0]);
    foldcl_context_destroy(contexts[1]);
    return failed;
}
