/* Labels and histograms. test_families.c and test_property.c have more plans and views. */
#include "jobs.h"

#include <math.h>

#define LINE(array, type)                                                                          \
    (foldcl_tensor)                                                                                \
    {                                                                                              \
        NULL, array, type, 1, &(int64_t)                                                           \
        {                                                                                          \
            COUNT_OF(array)                                                                        \
        }                                                                                          \
    }

/* The device's own plans, and a GPU's. */
static foldcl_context *contexts[2];
static foldcl_error error;

static foldcl_reduction binned(foldcl_tensor input, const foldcl_bins *bins,
                               const foldcl_output *output)
{
    return (foldcl_reduction){input, .output_count = 1, .outputs = output, .bins = bins};
}

static void expect_counts(foldcl_tensor input, foldcl_bins bins, const int64_t *wanted)
{
    for (size_t c = 0; c < COUNT_OF(contexts); c++) {
        int64_t counts[512] = {0};
        const foldcl_output output = {FOLDCL_SIZE, {NULL, counts, FOLDCL_I64, 1, &bins.count}};
        const foldcl_reduction r = binned(input, &bins, &output);
        expect_ok(foldcl_reduce_host(contexts[c], &r, &error), &error);
        assert_memory_equal(counts, wanted, (size_t)bins.count * sizeof *counts);
    }
}

static void only_the_last_bin_includes_its_end(void **state)
{
    (void)state;
    float x[] = {-0.0F, 0, 1, nextafterf(1, 0), 2, 3, nextafterf(3, 4), -1e-30F, NAN, INFINITY};
    expect_counts(LINE(x, FOLDCL_F32), (foldcl_bins){3, .high = 3}, (int64_t[]){3, 1, 2});
    const double edges[] = {-INFINITY, 0, 1, 1, INFINITY};
    expect_counts(LINE(x, FOLDCL_F32), (foldcl_bins){4, .edges = edges}, (int64_t[]){1, 3, 0, 5});
    expect_counts(LINE(x, FOLDCL_F32), (foldcl_bins){1, .edges = edges}, (int64_t[]){3});
    const double beyond[] = {1e300, 2e300, 5e300};
    expect_counts(LINE(x, FOLDCL_F32), (foldcl_bins){2, .edges = beyond}, (int64_t[]){0, 0});
}

enum { EDGES = 301, SPACINGS = 7, PROBES = 3 * EDGES };

/* `share` runs from 0 to 1, and the edge stays between 0 and `top` unless it is infinite. */
static double spaced_edge(int spacing, double share, double top)
{
    switch (spacing) {
    case 0:
        return top * share * share;
    case 1:
        return top * exp2(30 * (share - 1));
    case 2:
        return top * (1 - exp2(-20 * share));
    case 3:
        return top * floor(share * share * 40) / 40;
    case 4:
        return share == 0 ? -(double)INFINITY : share == 1 ? (double)INFINITY : top * sqrt(share);
    case 5:
        return top * (share < 0.9 ? 0.5 + share * 0x1p-14 : share);
    default:
        return top * exp2(200 * (share - 1));
    }
}

typedef union {
    float f32[PROBES];
    double f64[PROBES];
    int16_t i16[PROBES];
    int64_t i64[PROBES];
} probes_t;

/* Stores the value that is `step` places from the one nearest to an edge, and gives it. */
static double store_probe(probes_t *p, int at, foldcl_dtype dtype, double edge, int step)
{
    const double way = step * (double)INFINITY, whole = isfinite(edge) ? round(edge) + step : 0;
    switch (dtype) {
    case FOLDCL_F32:
        p->f32[at] = step ? nextafterf((float)edge, (float)way) : (float)edge;
        return (double)p->f32[at];
    case FOLDCL_F64:
        return p->f64[at] = step ? nextafter(edge, way) : edge;
    case FOLDCL_I16:
        return p->i16[at] = (int16_t)whole;
    default:
        p->i64[at] = (int64_t)whole;
        return (double)p->i64[at];
    }
}

/* The guide that a search starts from must allow for every rounding. */
static void expect_probes(foldcl_dtype dtype, double low, double width)
{
    for (int spacing = 0; spacing < SPACINGS; spacing++) {
        double edges[EDGES];
        for (int i = 0; i < EDGES; i++)
            edges[i] = low + spaced_edge(spacing, i / (EDGES - 1.0), width);
        probes_t probes;
        int64_t wanted[EDGES - 1] = {0};
        for (int i = 0; i < PROBES; i++) {
            const double x = store_probe(&probes, i, dtype, edges[i / 3], i % 3 - 1);
            int bin = EDGES - 2;
            while (bin >= 0 && edges[bin] > x)
                bin--;
            if (bin >= 0 && x <= edges[EDGES - 1])
                wanted[bin]++;
        }
        expect_counts(LINE(probes.i64, dtype), (foldcl_bins){EDGES - 1, .edges = edges}, wanted);
    }
}

static void values_beside_unequal_edges(void **state)
{
    (void)state;
    expect_probes(FOLDCL_F32, 1e-30, 1000);
    expect_probes(FOLDCL_F32, -7, 10);
    expect_probes(FOLDCL_F32, -3e38, 6e38);
    expect_probes(FOLDCL_F32, 1e6, 9);
    expect_probes(FOLDCL_I16, -30000, 60000);
    expect_probes(FOLDCL_I16, 0, 50);
    expect_probes(FOLDCL_I64, -1e15, 3e15);
    expect_probes(FOLDCL_I64, 1.7e18, 1e12);
}

static void doubles_beside_unequal_edges(void **state)
{
    (void)state;
    if (!contexts[0]->traits.fp64)
        skip_because("the device has no f64");
    expect_probes(FOLDCL_F64, 0, 1e-12);
    expect_probes(FOLDCL_F64, 1.7e9, 1e-3);
}

static void a_label_outside_the_groups_leaves_its_element_out(void **state)
{
    (void)state;
    float x[8] = {0};
    int64_t labels[] = {0, 2, -1, 3, INT64_MIN, INT64_MAX, (INT64_C(1) << 32) + 1, 2};
    expect_counts(LINE(x, FOLDCL_F32), (foldcl_bins){3, LINE(labels, FOLDCL_I64)},
                  (int64_t[]){1, 0, 2});
}

static void every_operator_with_empty_groups(void **state)
{
    (void)state;
    for (size_t c = 0; c < COUNT_OF(contexts); c++) {
        trial_t t = in_bins(matrix(FOLDCL_F32, 2, 1500, ALONG_ROWS), LABELS_STRAY, 300);
        t.data = DATA_SPECIAL;
        expect(contexts[c],
               with(t, {FOLDCL_MEAN}, {FOLDCL_MIN}, {FOLDCL_MAXABS, .indices = FOLDCL_I32},
                    {FOLDCL_ARGMIN, .skip_nan = true}, {FOLDCL_STD}, {FOLDCL_NORM2},
                    {FOLDCL_SUM, .exact = true}));
        t.dtype = FOLDCL_I16;
        expect(contexts[c], with(t, {FOLDCL_MAX}, {FOLDCL_ARGMAX}, {FOLDCL_ANY}, {FOLDCL_ALL},
                                 {FOLDCL_COUNT}, {FOLDCL_VAR}, {FOLDCL_SUMSQ}, {FOLDCL_NORM1}));
    }
}

/* These are too many for the least kernel parameters that a device may take. */
static void twenty_results_with_positions(void **state)
{
    (void)state;
    foldcl_context *context = new_context((foldcl_context_params){0});
    context->traits.parameter_bytes = 1024;
    trial_t t = in_bins(matrix(FOLDCL_I32, 30, 50, 0), LABELS_BLOBS, 9);
    for (t.output_count = 0; t.output_count < 16; t.output_count++)
        t.outputs[t.output_count] =
            (trial_output){t.output_count % 4 ? FOLDCL_MAX : FOLDCL_ARGMIN,
                           .of = t.output_count / 2 % 2 ? MAP_ROW : MAP_COLUMN};
    expect(context, t);
    t.way = BY_HOST;
    t.stream.max_memory = 12000;
    expect(context, t);
    foldcl_context_destroy(context);
}

static void a_million_labels(void **state)
{
    (void)state;
    trial_t t = in_bins(matrix(FOLDCL_F32, 1, 2000003, ALONG_ROWS), LABELS_RANDOM, 1 << 20);
    t.data = DATA_CANCELLING;
    for (size_t c = 0; c < COUNT_OF(contexts); c++)
        expect(contexts[c], t);
}

/* On a GPU, these leave the range that compact counters keep near, and narrow the teams of columns.
 */
static void thousands_of_groups_with_reals_of_every_size(void **state)
{
    (void)state;
    trial_t t = in_bins(matrix(FOLDCL_F32, 1, 30011, ALONG_ROWS), LABELS_STRAY, 2500);
    t = with(t, {FOLDCL_SUM}, {FOLDCL_STD});
    for (int i = 0; i < 2; i++) {
        t.data = i ? DATA_WIDE : DATA_SPECIAL;
        expect(contexts[1], t);
    }
    for (int64_t columns = 3; columns < 50; columns = 4 * columns - 1)
        expect(contexts[1],
               with(in_bins(matrix(FOLDCL_F32, 5003, columns, DOWN_COLUMNS), LABELS_RANDOM, 1400),
                    {FOLDCL_SUM}));
}

/* On a CPU, a slice may end at any turn of the elements that wait. They keep their indices. */
static void short_runs_of_many_labels(void **state)
{
    (void)state;
    for (int64_t length = 4096; length < 4096 + 264; length += 7) {
        trial_t t = in_bins(matrix(FOLDCL_F32, 1, length, ALONG_ROWS), LABELS_BLOBS, 1200);
        t.data = DATA_TIES;
        expect(contexts[0], with(t, {FOLDCL_SUM}, {FOLDCL_ARGMAX}, {FOLDCL_SIZE}));
    }
}

/* By counters, and by sorting where the plans are a GPU's. */
static void the_same_call_gives_the_same_bits(void **state)
{
    (void)state;
    enum { GROUPS = 300 };
    static job_t job;
    const trial_t t = in_bins(matrix(FOLDCL_F32, 1, 200003, ALONG_ROWS), LABELS_RANDOM, GROUPS);
    for (int i = 0; i < 4; i++) {
        foldcl_context *context = contexts[i % 2];
        open_job(context, i < 2 ? t : with(t, {FOLDCL_SUM, .own = OWN_PLAIN}), &job);
        uint32_t bits[5][GROUPS + 2 * GUARD];
        for (size_t round = 0; round < COUNT_OF(bits); round++) {
            submit(&job, (foldcl_submit){0});
            assert_int_equal(clEnqueueReadBuffer(context->queue, job.run.outputs[0].values.buffer,
                                                 CL_TRUE, 0, sizeof bits[0], bits[round], 0, NULL,
                                                 NULL),
                             0);
            assert_memory_equal(bits[round], bits[0], sizeof bits[0]);
        }
        close_job(&job);
    }
}

static foldcl_state *fed_state(foldcl_context *context, const foldcl_reduction *chunk)
{
    foldcl_reduction whole = *chunk;
    whole.input.shape = &(int64_t){INT64_C(1) << 40};
    foldcl_state *state = NULL;
    expect_ok(foldcl_state_create(context, &whole, &state, &error), &error);
    expect_ok(foldcl_state_feed(state, chunk, NULL, NULL, &error), &error);
    return state;
}

/* Each round doubles the counts. */
static void saved_states_merge_past_2_to_the_32(void **state)
{
    (void)state;
    float x[] = {0.5F, 1.5F, 1.5F, 7};
    int64_t counts[2] = {0};
    const foldcl_output output = {FOLDCL_SIZE, LINE(counts, FOLDCL_I64)};
    const foldcl_bins bins = {2, .high = 2};
    const foldcl_reduction r = binned(LINE(x, FOLDCL_F32), &bins, &output);
    foldcl_state *states[] = {fed_state(contexts[0], &r), fed_state(contexts[1], &r)};
    unsigned char bytes[512];
    for (int round = 0; round < 34; round++) {
        foldcl_state *from = states[round % 2], *to = states[!(round % 2)];
        const size_t size = foldcl_state_size(from);
        expect_ok(foldcl_state_save(from, bytes, sizeof bytes, &error), &error);
        expect_ok(foldcl_state_load(to, bytes, size, &error), &error);
        expect_ok(foldcl_state_merge_saved(to, bytes, size, &error), &error);
    }
    expect_ok(foldcl_state_finish(states[0], &r, NULL, &error), &error);
    assert_int_equal(counts[0], INT64_C(1) << 34);
    assert_int_equal(counts[1], INT64_C(1) << 35);
    foldcl_state_destroy(states[0]);
    foldcl_state_destroy(states[1]);
}

static void a_state_refuses_other_bins(void **state)
{
    (void)state;
    float x[] = {0.5F, 1.5F};
    int32_t label = 0;
    int64_t counts[2] = {0};
    const foldcl_output output = {FOLDCL_SIZE, LINE(counts, FOLDCL_I64)};
    const foldcl_bins kinds[] = {{2, .high = 2},
                                 {2, .high = 3},
                                 {2, .edges = (double[]){0, 0.25, 2}},
                                 {2, .edges = (double[]){0, 0.75, 2}},
                                 {2, {.data = &label, .dtype = FOLDCL_I32}}};
    for (size_t i = 0; i + 1 < COUNT_OF(kinds); i++) {
        const foldcl_reduction a = binned(LINE(x, FOLDCL_F32), &kinds[i], &output),
                               b = binned(LINE(x, FOLDCL_F32), &kinds[i + 1], &output);
        foldcl_state *first = fed_state(contexts[0], &a), *second = fed_state(contexts[0], &b);
        expect_refusal(foldcl_state_merge(first, second, &error), &error, FOLDCL_ERROR_STATE,
                       "another reduction");
        expect_refusal(foldcl_state_feed(first, &b, NULL, NULL, &error), &error,
                       FOLDCL_ERROR_INVALID, "bins");
        foldcl_state_destroy(first);
        foldcl_state_destroy(second);
    }
}

/* With weights, no output takes in the binned values. */
static void a_state_refuses_another_binned_type(void **state)
{
    (void)state;
    float x[] = {0.7F}, sums[10];
    int64_t wide[] = {1};
    const foldcl_output output = {FOLDCL_SUM, LINE(sums, FOLDCL_F32), .of = "y"};
    const foldcl_bins bins = {10, .high = 1};
    foldcl_reduction r = binned(LINE(x, FOLDCL_F32), &bins, &output);
    r.map_inputs = &LINE(x, FOLDCL_F32);
    r.map_input_count = 1;
    foldcl_state *fed = fed_state(contexts[0], &r);
    r.input.data = wide;
    r.input.dtype = FOLDCL_I64;
    expect_refusal(foldcl_state_feed(fed, &r, NULL, NULL, &error), &error, FOLDCL_ERROR_INVALID,
                   "other bins");
    foldcl_state_destroy(fed);
}

/* A context remembers recent plans, which must not go by the edges' address. */
static void edges_are_read_anew_by_each_call(void **state)
{
    (void)state;
    float x[] = {1, 2, 3, 4};
    double edges[] = {0, 1.25, 9};
    expect_counts(LINE(x, FOLDCL_F32), (foldcl_bins){2, .edges = edges}, (int64_t[]){1, 3});
    edges[1] = 3.25;
    expect_counts(LINE(x, FOLDCL_F32), (foldcl_bins){2, .edges = edges}, (int64_t[]){3, 1});
}

/* A shape that varies is planned again when it is enqueued. */
static void a_plan_keeps_its_own_edges(void **state)
{
    (void)state;
    static job_t job;
    trial_t t = in_bins(with(matrix(FOLDCL_F32, 1, 999, ALONG_ROWS), {FOLDCL_SIZE}),
                        HISTOGRAM_EDGES, 8, -2, 2);
    t.varies = true;
    t.spare[1] = 50;
    open_job(contexts[0], t, &job);
    double edges[9];
    memcpy(edges, job.run.edges.host, sizeof edges);
    memset(job.run.edges.host, 0, sizeof edges);
    submit(&job, (foldcl_submit){0});
    memcpy(job.run.edges.host, edges, sizeof edges);
    expect_ok(trial_verify(&job.run, 0, &error), &error);
    close_job(&job);
}

/* The plan's program is for columns, but this shape has many short rows. */
static void columns_may_shrink_to_one(void **state)
{
    (void)state;
    trial_t t = matrix(FOLDCL_U8, 40000, 4, ALONG_ROWS);
    t.rank = 3;
    t.shape[2] = 1;
    t.varies = true;
    t.spare[2] = 1;
    t = in_bins(with(t, {FOLDCL_SIZE}), HISTOGRAM_EQUAL, 2, 0, 256);
    for (size_t c = 0; c < COUNT_OF(contexts); c++)
        expect(contexts[c], t);
}

static void a_plan_needs_its_labels_bound(void **state)
{
    (void)state;
    static job_t job;
    open_job(contexts[0], in_bins(matrix(FOLDCL_F32, 2, 1500, ALONG_ROWS), LABELS_STRAY, 300),
             &job);
    foldcl_bindings bindings = {{job.input.buffer}, job.run.bindings};
    expect_refusal(foldcl_plan_enqueue(job.run.plan, &bindings, NULL, &error), &error,
                   FOLDCL_ERROR_INVALID, "foldcl_more_bindings");
    struct {
        foldcl_more_bindings known;
        uint64_t later;
    } more = {{{job.run.labels.buffer, 1}}};
    foldcl_extend(bindings.reserved, &more, sizeof more);
    expect_refusal(foldcl_plan_enqueue(job.run.plan, &bindings, NULL, &error), &error,
                   FOLDCL_ERROR_INVALID, "leaves its buffer");
    more.known.labels.offset = 0;
    more.later = 1;
    assert_int_equal(foldcl_plan_enqueue(job.run.plan, &bindings, NULL, &error),
                     FOLDCL_ERROR_INVALID);
    more.later = 0;
    expect_ok(foldcl_plan_enqueue(job.run.plan, &bindings, NULL, &error), &error);
    expect_ok(trial_verify(&job.run, 0, &error), &error);
    close_job(&job);
}

static void bad_bins_are_refused_with_the_cause(void **state)
{
    (void)state;
    float x[4] = {0}, sums[2];
    int32_t labels[4] = {0}, few[3] = {0};
    const struct {
        foldcl_bins bins;
        const char *words;
    } cases[] = {
        {{2}, "bins need one of"},
        {{2, LINE(labels, FOLDCL_I32), .high = 1}, "only one"},
        {{2, LINE(x, FOLDCL_F32)}, "labels are integers"},
        {{2, LINE(few, FOLDCL_I32)}, "labels"},
        {{3, LINE(labels, FOLDCL_I32)}, "one for each bin"},
        {{-1, LINE(labels, FOLDCL_I32)}, "not -1"},
        {{0, .high = 1}, "not 0"},
        {{INT64_C(1) << 40, .edges = (double[]){0}}, "2^24"},
        {{2, .low = 1, .high = 1}, "low end below"},
        {{2, .high = INFINITY}, "finite"},
        {{2, .edges = (double[]){0, NAN, 1}}, "position 1 is NaN"},
        {{2, .edges = (double[]){0, 2, 1}}, "position 2 is below"},
        {{2, .high = 1, .reserved[3] = 1}, "reserved"},
    };
    foldcl_output output = {FOLDCL_SUM, LINE(sums, FOLDCL_F32)};
    foldcl_reduction r = binned(LINE(x, FOLDCL_F32), NULL, &output);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        r.bins = &cases[i].bins;
        expect_refusal(foldcl_reduce_host(contexts[0], &r, &error), &error, FOLDCL_ERROR_INVALID,
                       cases[i].words);
    }
    r.bins = &(foldcl_bins){2, .high = 1};
    r.choices.vector = 2;
    expect_refusal(foldcl_reduce_host(contexts[0], &r, &error), &error, FOLDCL_ERROR_UNSUPPORTED,
                   "only splits");
    r.segments = &LINE(few, FOLDCL_I32);
    expect_refusal(foldcl_reduce_host(contexts[0], &r, &error), &error, FOLDCL_ERROR_INVALID,
                   "segments");
    r.segments = NULL;
    output.op = FOLDCL_TOPK;
    output.k = 1;
    expect_refusal(foldcl_reduce_host(contexts[0], &r, &error), &error, FOLDCL_ERROR_INVALID,
                   "topk");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_last_bin_includes_its_end),
        cmocka_unit_test(values_beside_unequal_edges),
        cmocka_unit_test(doubles_beside_unequal_edges),
        cmocka_unit_test(a_label_outside_the_groups_leaves_its_element_out),
        cmocka_unit_test(every_operator_with_empty_groups),
        cmocka_unit_test(twenty_results_with_positions),
        cmocka_unit_test(a_million_labels),
        cmocka_unit_test(thousands_of_groups_with_reals_of_every_size),
        cmocka_unit_test(short_runs_of_many_labels),
        cmocka_unit_test(the_same_call_gives_the_same_bits),
        cmocka_unit_test(saved_states_merge_past_2_to_the_32),
        cmocka_unit_test(a_state_refuses_other_bins),
        cmocka_unit_test(a_state_refuses_another_binned_type),
        cmocka_unit_test(edges_are_read_anew_by_each_call),
        cmocka_unit_test(a_plan_keeps_its_own_edges),
        cmocka_unit_test(columns_may_shrink_to_one),
        cmocka_unit_test(a_plan_needs_its_labels_bound),
        cmocka_unit_test(bad_bins_are_refused_with_the_cause),
    };
    contexts[0] = new_context((foldcl_context_params){0});
    contexts[1] = new_gpu_context();
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    foldcl_context_destroy(contexts[0]);
    foldcl_context_destroy(contexts[1]);
    return failed;
}
