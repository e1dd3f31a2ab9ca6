/* Applies: the bounds on their errors, their refusals, and what they build. */
#include "support.h"

#include <math.h>

static void on_hard_data(foldcl_context *context, trial_t trial)
{
    static const data_kind kinds[] = {DATA_RANDOM, DATA_CONSTANT, DATA_OFFSET, DATA_SPECIAL,
                                      DATA_WIDE,   DATA_SCALED,   DATA_HUGE,   DATA_FAINT};
    for (size_t i = 0; i < 3 * COUNT_OF(kinds); i++) {
        trial.data = kinds[i % COUNT_OF(kinds)];
        trial.seed = i + 1;
        trial.apply.in_place = i % 3 == 0;
        expect(context, trial);
    }
}

static void each_form_keeps_its_bound_read_once_and_twice(void **state)
{
    for (foldcl_form form = FOLDCL_SOFTMAX; foldcl_form_name(form); form++) {
        const bool is_layer_norm = form == FOLDCL_LAYER_NORM;
        for (int64_t length = 45; length < 100000; length *= 1001) {
            const trial_t rows = matrix(FOLDCL_F32, length < 100 ? 40 : 4, length, ALONG_ROWS);
            on_hard_data(*state,
                         applying(rows, form, .weight = is_layer_norm, .bias = is_layer_norm,
                                  .eps = form == FOLDCL_RMS_NORM ? FOLDCL_NO_EPS : 0));
        }
    }
}

static void a_gpu_keeps_them_too(void **state)
{
    (void)state;
    foldcl_context *gpu = new_gpu_context();
    on_hard_data(gpu, applying(matrix(FOLDCL_BF16, 700, 197, ALONG_ROWS), FOLDCL_LAYER_NORM,
                               .weight = true));
    on_hard_data(gpu, applying(matrix(FOLDCL_F16, 19, 1024, DOWN_COLUMNS), FOLDCL_SOFTMAX,
                               .skip_nan = true));
    foldcl_context_destroy(gpu);
}

/* Plain sums serve the first of these rows, and would cancel too much in the last. */
static void layer_norm_keeps_its_bound_as_the_mean_outgrows_the_spread(void **state)
{
    enum { ROWS = 400, LENGTH = 250 };
    static float x[ROWS][LENGTH], y[ROWS][LENGTH];
    const int64_t shape[] = {ROWS, LENGTH};
    for (int r = 0; r < ROWS; r++)
        for (int i = 0; i < LENGTH; i++)
            x[r][i] = sinf((float)(r + i * i)) + (float)r / 40;
    const foldcl_apply norm = {FOLDCL_LAYER_NORM, .result = {NULL, y, FOLDCL_F32, 2, shape},
                               .eps = FOLDCL_NO_EPS};
    const foldcl_reduction rows = {{NULL, x, FOLDCL_F32, 2, shape}, &(int){1}, 1, .apply = &norm};
    foldcl_error error;
    expect_ok(foldcl_reduce_host(*state, &rows, &error), &error);
    for (int r = 0; r < ROWS; r++) {
        double mean = 0, variance = 0;
        for (int i = 0; i < LENGTH; i++)
            mean += (double)x[r][i] / LENGTH;
        for (int i = 0; i < LENGTH; i++)
            variance += pow(x[r][i] - mean, 2) / LENGTH;
        for (int i = 0; i < LENGTH; i++) {
            const double z = (x[r][i] - mean) / sqrt(variance);
            assert_true(fabs(y[r][i] - z) <= 64 * 0x1p-24 * (1 + fabs(z)));
        }
    }
}

/* Its operators read narrow integers as words. */
static void a_gpu_quantises_bytes(void **state)
{
    (void)state;
    foldcl_context *gpu = new_gpu_context();
    for (int64_t length = 36; length <= 256; length += 220) {
        const trial_t rows = with(matrix(FOLDCL_U8, 300, length, ALONG_ROWS), {FOLDCL_MAX});
        expect(gpu, applying(rows, .then = THEN_QUANTISE));
    }
    foldcl_context_destroy(gpu);
}

static void a_gpu_gives_a_long_row_a_large_group(void **state)
{
    (void)state;
    foldcl_context *gpu = new_gpu_context();
    gpu->traits.max_group = (int)min64(512, floor_pow2(gpu->info.max_group_size));
    expect(gpu, applying(matrix(FOLDCL_BF16, 5, 50257, ALONG_ROWS), FOLDCL_SOFTMAX));
    foldcl_context_destroy(gpu);
}

static void a_growing_length_builds_nothing(void **state)
{
    trial_t trial = applying(matrix(FOLDCL_F32, 3, 1, ALONG_ROWS), FOLDCL_SOFTMAX);
    trial.varies = true;
    uint64_t built = 0;
    for (int64_t length = 1; length <= 600; length += 1 + length / 3) {
        trial.shape[1] = length;
        trial.spare[1] = 600 - length;
        expect(*state, trial);
        const foldcl_stats stats = stats_of(*state);
        built = built ? built : stats.programs_built + stats.programs_from_disk;
        assert_int_equal(stats.programs_built + stats.programs_from_disk, built);
    }
}

/* A sound rms_norm from the first half of some memory into the second, for a test to spoil. */
typedef struct {
    float memory[2][4][8], weight[8];
    foldcl_apply apply;
    foldcl_output output;
    foldcl_reduction r;
    foldcl_error error;
} call_t;

static void make_sound(call_t *c)
{
    static const int64_t shape[] = {4, 8};
    static const int axis = 1;
    *c = (call_t){.apply.form = FOLDCL_RMS_NORM, .memory[0][0][0] = 1};
    c->r = (foldcl_reduction){{NULL, c->memory, FOLDCL_F32, 2, shape},
                              &axis,
                              1,
                              .outputs = &c->output,
                              .apply = &c->apply};
    c->apply.result = c->r.input;
    c->apply.result.offset = 32;
    c->apply.weight = (foldcl_tensor){NULL, c->weight, FOLDCL_F32, 1, shape + 1};
}

static void use_then(call_t *c, const char *then, foldcl_output output)
{
    c->apply = (foldcl_apply){.then = then, .result = c->apply.result};
    c->output = output;
    c->r.output_count = 1;
}

#define REFUSED(change, words)                                                                     \
    (make_sound(&c), (void)(change),                                                               \
     expect_refusal(foldcl_reduce_host(*state, &c.r, &c.error), &c.error, FOLDCL_ERROR_INVALID,    \
                    words),                                                                        \
     assert_true(c.memory[0][0][0] == 1))

static void mistakes_are_named(void **state)
{
    call_t c;
    REFUSED(c.apply.form = FOLDCL_FORM_NONE, "neither");
    REFUSED(c.apply.then = "x", "both");
    REFUSED(c.apply.form = (foldcl_form)FOLDCL_MEAN, "not a form");
    REFUSED(c.apply.form = FOLDCL_SOFTMAX, "softmax takes no weight");
    REFUSED(c.apply.bias = c.apply.weight, "rms_norm takes no bias");
    REFUSED(c.apply.eps = -0.5, "eps must be");
    REFUSED(c.apply.reserved[5] = 1, "reserved");
    REFUSED(c.r.output_count = 1, "takes no outputs");
    REFUSED(c.apply.result = (foldcl_tensor){0}, "needs a result");
    REFUSED(c.apply.result.dtype = FOLDCL_C64, "gives reals");
    REFUSED(use_then(&c, "x", (foldcl_output){(foldcl_op)FOLDCL_SOFTMAX}),
            "belongs in apply->form");
    REFUSED(c.apply.result.rank = 1, "rank 1");
    REFUSED(c.apply.weight.shape = c.r.input.shape, "weight");
    REFUSED(use_then(&c, "x - r0", (foldcl_output){FOLDCL_TOPK, .k = 1}), "topk");
}

static void an_overlap_must_be_exactly_in_place(void **state)
{
    static const int64_t transposed[] = {1, 4};
    call_t c;
    REFUSED(c.apply.result.offset = 1, "not exactly in place");
    REFUSED(c.apply.result.offset = 31, "not exactly in place");
    REFUSED((c.apply.result.offset = 0, c.apply.result.strides = transposed),
            "not exactly in place");
    REFUSED((c.apply.result.offset = 0, c.apply.result.dtype = FOLDCL_F16), "not exactly in place");
    REFUSED(c.apply.weight.data = c.memory[1], "overlaps");
}

static void a_state_cannot_hold_one(void **state)
{
    call_t c;
    foldcl_state *made;
    make_sound(&c);
    expect_refusal(foldcl_state_create(*state, &c.r, &made, &c.error), &c.error,
                   FOLDCL_ERROR_INVALID, "apply");
}

static void a_plan_needs_its_bindings(void **state)
{
    call_t c;
    foldcl_plan *plan;
    make_sound(&c);
    expect_ok(foldcl_plan_create(*state, &c.r, &plan, &c.error), &c.error);
    cl_mem buffer = clCreateBuffer(foldcl_context_cl(*state), 0, sizeof c.memory, NULL, NULL);
    const foldcl_apply_binding no_weight = {{buffer, 32}}, too_far = {{buffer, 41}, {buffer}};
    const foldcl_apply_binding with_bias = {{buffer, 32}, {buffer}, {buffer}};
    const struct {
        const foldcl_apply_binding *apply;
        const char *words;
    } cases[] = {{NULL, "apply"},
                 {&no_weight, "weight"},
                 {&too_far, "result"},
                 {&with_bias, "has a bias, but"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const foldcl_bindings bindings = {{buffer}, .apply = cases[i].apply};
        expect_refusal(foldcl_plan_enqueue(plan, &bindings, NULL, &c.error), &c.error,
                       FOLDCL_ERROR_INVALID, cases[i].words);
    }
    clReleaseMemObject(buffer);
    foldcl_plan_destroy(plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_keeps_its_bound_read_once_and_twice),
        cmocka_unit_test(a_gpu_keeps_them_too),
        cmocka_unit_test(layer_norm_keeps_its_bound_as_the_mean_outgrows_the_spread),
        cmocka_unit_test(a_gpu_quantises_bytes),
        cmocka_unit_test(a_gpu_gives_a_long_row_a_large_group),
        cmocka_unit_test(a_growing_length_builds_nothing),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(an_overlap_must_be_exactly_in_place),
        cmocka_unit_test(a_state_cannot_hold_one),
        cmocka_unit_test(a_plan_needs_its_bindings),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
