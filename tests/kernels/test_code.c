/* The caller's OpenCL C: maps, parameters and own operators. */
#include "support.h"

#include <locale.h>
#include <stdio.h>

/* A sum of 1, 2, 3 and 4, for tests to add code to. */
typedef struct {
    foldcl_reduction r;
    foldcl_output outputs[2];
    float results[2];
    foldcl_error error;
} call_t;

static call_t *start(void)
{
    static float data[] = {1, 2, 3, 4};
    static const int64_t four = 4;
    static call_t c;
    c = (call_t){{{NULL, data, FOLDCL_F32, 1, &four},
                  .output_count = 1,
                  .outputs = c.outputs,
                  .choices = {FOLDCL_STRATEGY_WORK_ITEM, .vector = 1}}};
    for (int i = 0; i < 2; i++)
        c.outputs[i].values = (foldcl_tensor){.data = &c.results[i], .dtype = FOLDCL_F32};
    return &c;
}

static float result_of(foldcl_context *context, call_t *c)
{
    expect_ok(foldcl_reduce_host(context, &c->r, &c->error), &c->error);
    return c->results[0];
}

static void refused(foldcl_context *context, call_t *c, foldcl_status status, const char *words)
{
    expect_refusal(foldcl_reduce_host(context, &c->r, &c->error), &c->error, status, words);
    assert_true(c->results[0] == 0);
}

static void new_parameters_and_copies_of_a_text_build_nothing(void **state)
{
    foldcl_context *context = *state;
    call_t *c = start();
    foldcl_parameter parameters[] = {{"step", FOLDCL_F32, {.f32 = 2}},
                                     {"ROWS", FOLDCL_I64, {.i64 = 5}}};
    char map[] = "step * x // no newline follows";
    c->r.map = map;
    c->r.parameters = parameters;
    c->r.parameter_count = 2;
    c->outputs[0].map = "sqrt(x + ROWS)";
    assert_true(result_of(context, c) == 5);
    const uint64_t built = stats_of(context).programs_built + stats_of(context).programs_from_disk;
    c->r.map = "step * x // no newline follows";
    memset(map, 0, sizeof map);
    parameters[0].value.f32 = 3;
    parameters[1].value.i64 = 6;
    assert_true(result_of(context, c) == 6);

    foldcl_plan *plan = NULL;
    expect_ok(foldcl_plan_create(context, &c->r, &plan, &c->error), &c->error);
    cl_mem in = clCreateBuffer(context->cl, CL_MEM_COPY_HOST_PTR, 16, c->r.input.data, NULL);
    cl_mem out = clCreateBuffer(context->cl, CL_MEM_READ_WRITE, 8, NULL, NULL);
    for (int i = 0; i < 2; i++) {
        const foldcl_bindings bindings = {
            {in},
            &(foldcl_output_binding){{out, i}},
            .parameters = i ? (foldcl_scalar[]){{.f32 = 5}, {.i64 = -1}} : NULL};
        expect_ok(foldcl_plan_enqueue(plan, &bindings, NULL, &c->error), &c->error);
    }
    assert_int_equal(
        clEnqueueReadBuffer(context->queue, out, CL_TRUE, 0, 8, c->results, 0, NULL, NULL), 0);
    assert_memory_equal(c->results, ((float[]){6, 7}), 8);
    assert_int_equal(stats_of(context).programs_built + stats_of(context).programs_from_disk,
                     built);
    clReleaseMemObject(in);
    clReleaseMemObject(out);
    foldcl_plan_destroy(plan);
}

static void a_map_has_the_type_of_its_expression(void **state)
{
    const struct {
        const char *map;
        foldcl_dtype input, values;
    } cases[] = {{"x * 0.1", FOLDCL_F16, FOLDCL_F32},
                 {"x > 2", FOLDCL_F32, FOLDCL_I32},
                 {"x - 300", FOLDCL_U8, FOLDCL_I32},
                 {"x * 0.5f", FOLDCL_I32, FOLDCL_F32},
                 {"abs(x)", FOLDCL_I64, FOLDCL_U64}};
    call_t *c = start();
    c->outputs[0].op = FOLDCL_MAX;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        foldcl_dtype dtype = FOLDCL_DTYPE_NONE;
        c->r.map = cases[i].map;
        c->r.input.dtype = cases[i].input;
        expect_ok(foldcl_output_dtype(*state, &c->r, 0, &dtype, &c->error), &c->error);
        assert_int_equal(dtype, cases[i].values);
    }
    c = start();
    c->r.map = "x * 100";
    c->r.map_dtype = FOLDCL_U8;
    c->r.input = (foldcl_tensor){NULL, (int32_t[]){1, 2, 3, 4}, FOLDCL_I32, 1, c->r.input.shape};
    assert_true(result_of(*state, c) == 100 + 200 + 44 + 144);
}

static void a_build_error_points_at_the_callers_line(void **state)
{
    call_t *c = start();
    c->r.map = "x +\n nonesuch";
    refused(*state, c, FOLDCL_ERROR_BUILD, "map:2:2");
    c->r.map = NULL;
    c->r.helpers = "\n\n\nfloat f(float x) { return nonesuch; }";
    refused(*state, c, FOLDCL_ERROR_BUILD, "helpers:4:27");
    c->r.helpers = NULL;
    c->r.output_count = 2;
    c->outputs[1].own = "typedef int state_t;\n\nnonesuch x;";
    refused(*state, c, FOLDCL_ERROR_BUILD, "outputs[1].own:3:1");
    c->outputs[1].own = "typedef int state_t;";
    refused(*state, c, FOLDCL_ERROR_BUILD, "does not define identity");
}

static void bad_code_is_refused(void **state)
{
    call_t *c = start();
    c->r.map_inputs = &(foldcl_tensor){NULL, (float[]){1, 2, 3}, FOLDCL_F32, 1, &(int64_t){3}};
    c->r.map_input_count = 1;
    refused(*state, c, FOLDCL_ERROR_INVALID, "there is no map");
    c->r.map = "x * y";
    refused(*state, c, FOLDCL_ERROR_INVALID, "map_inputs[0] has size 3 on axis 0");
    c->r.map_input_count = 8;
    refused(*state, c, FOLDCL_ERROR_INVALID, "map_input_count is 8");
    c = start();
    c->r.map = "(float4)(x)";
    refused(*state, c, FOLDCL_ERROR_INVALID, "not one number");
    const struct {
        foldcl_parameter parameter;
        const char *words;
    } cases[] = {
        {{NULL, FOLDCL_F32}, "not a name"},         {{"a, int b", FOLDCL_F32}, "not a name"},
        {{"local", FOLDCL_F32}, "is a keyword"},    {{"uint", FOLDCL_I32}, "is a keyword"},
        {{"x", FOLDCL_F32}, "an input or another"}, {{"a", FOLDCL_F16}, "must be i32"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        c->r.parameters = &cases[i].parameter;
        c->r.parameter_count = 1;
        refused(*state, c, FOLDCL_ERROR_INVALID, cases[i].words);
    }
    c = start();
    c->outputs[0].op = FOLDCL_MAX;
    c->outputs[0].own = "";
    refused(*state, c, FOLDCL_ERROR_INVALID, "both op max and an own operator");
}

#define LANES_OPERATOR(field)                                                                      \
    "typedef struct { char tag; " field "; } state_t;\n"                                           \
    "state_t identity(void) { state_t s = {0}; return s; }\n"                                      \
    "void take(state_t *s, value_t x, long index) { s->v[1] += x * index; }\n"                     \
    "state_t merge(state_t a, state_t b) { a.v[1] += b.v[1]; return a; }\n"                        \
    "float finish(state_t s, long length) { return s.v[1] / length; }\n"

static void states_may_be_aligned_but_not_huge(void **state)
{
    call_t *c = start();
    c->r.output_count = 2;
    c->r.choices.splits = 3;
    c->outputs[1].own = LANES_OPERATOR("float v[300]");
    refused(*state, c, FOLDCL_ERROR_INVALID, "over 1024 bytes");
    c->outputs[1].own = LANES_OPERATOR("float v[3] __attribute__((aligned(32)))");
    if (((foldcl_context *)*state)->traits.quirks.breaks_padding)
        refused(*state, c, FOLDCL_ERROR_UNSUPPORTED, "bytes of padding");
    else
        assert_true(result_of(*state, c) == 10 && c->results[1] == 5);
}

static void an_own_sum_gives_the_built_in_integers_under_every_strategy(void **state)
{
    for (foldcl_strategy s = FOLDCL_STRATEGY_WORK_ITEM; s <= FOLDCL_STRATEGY_WORK_GROUP; s++) {
        trial_t trial =
            matrix(FOLDCL_I32, 300, 301, s == FOLDCL_STRATEGY_SUBGROUP ? DOWN_COLUMNS : ALONG_ROWS);
        trial.choices = (foldcl_choices){s, .vector = 4, .unroll = 2, .splits = (int)s};
        expect(*state, with(trial, {FOLDCL_SUM, .own = OWN_PLAIN}, {FOLDCL_SUM},
                            {FOLDCL_SUM, .own = OWN_WITH_HELPERS}));
    }
}

/* An element from a gap would index far outside the state, or the table. */
static void code_never_sees_what_lies_beside_the_view(void **state)
{
    static int32_t data[1000][8];
    for (int i = 0; i < 8000; i++)
        data[i / 8][i % 8] = i % 8 < 5 ? i % 8 % 4 : 1 << 28;
    int64_t counts[1000] = {0};
    const int64_t shape[] = {1000, 5}, strides[] = {8, 1};
    foldcl_output output = {
        .indices = {NULL, counts, FOLDCL_I64, 1, shape + 1},
        .own = "typedef struct { int n[4]; } state_t;\n"
               "state_t identity(void) { state_t s = {{0}}; return s; }\n"
               "void take(state_t *s, value_t x, long index) { s->n[x]++; }\n"
               "state_t merge(state_t a, state_t b) { a.n[0] += b.n[0]; return a; }\n"
               "long locate(state_t s) { return s.n[0] ? s.n[0] : LONG_MAX; }\n"};
    foldcl_reduction r = {{NULL, data, FOLDCL_I32, 2, shape, strides},
                          (int[]){0},
                          1,
                          1,
                          &output,
                          {.vector = 4, .unroll = 2}};
    foldcl_error error;
    expect_ok(foldcl_reduce_host(*state, &r, &error), &error);
    assert_memory_equal(counts, ((int64_t[]){1000, INT64_MAX, INT64_MAX, INT64_MAX, 1000}), 40);

    output = (foldcl_output){.values = {NULL, counts, FOLDCL_I64, 1, shape}};
    r.axes = (int[]){1};
    r.helpers = "__constant int table[] = {1, 10, 100, 1000};";
    r.map = "table[x]";
    expect_ok(foldcl_reduce_host(*state, &r, &error), &error);
    assert_true(counts[0] == 1112 && counts[999] == 1112);
}

static void an_exact_sum_is_mapped_before_it_is_narrowed(void **state)
{
    call_t *c = start();
    static float data[] = {999994, 1, 2, 3};
    uint16_t half = 0;
    c->r.input.data = data;
    c->outputs[0] = (foldcl_output){
        .values = {.data = &half, .dtype = FOLDCL_F16}, .map = "x / 1024", .exact = true};
    result_of(*state, c);
    assert_true(number_get(&half, FOLDCL_F16, 0) == 976.5);
}

static void a_comma_locale_changes_nothing(void **state)
{
    (void)state;
    const path_t folder = make_folder();
    char command[1024];
    snprintf(command, sizeof command, "localedef -i de_DE -f ISO-8859-1 %s/de_DE 2>/dev/null",
             folder.text);
    const bool made = system(command) == 0 && setenv("LOCPATH", folder.text, 1) == 0 &&
                      setlocale(LC_ALL, "de_DE");
    remove_folder(&folder);
    if (!made)
        skip_because("a German locale cannot be made: install the locales package");
    assert_string_equal(localeconv()->decimal_point, ",");
    foldcl_context *context = new_context((foldcl_context_params){0});
    call_t *c = start();
    c->r.map = "x * 0.5";
    c->outputs[0].op = FOLDCL_VAR;
    c->outputs[0].correction = 1.5;
    assert_float_equal(result_of(context, c), 0.5, 1e-6);
    foldcl_context_destroy(context);
    setlocale(LC_ALL, "C");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_parameters_and_copies_of_a_text_build_nothing),
        cmocka_unit_test(a_map_has_the_type_of_its_expression),
        cmocka_unit_test(a_build_error_points_at_the_callers_line),
        cmocka_unit_test(bad_code_is_refused),
        cmocka_unit_test(states_may_be_aligned_but_not_huge),
        cmocka_unit_test(an_own_sum_gives_the_built_in_integers_under_every_strategy),
        cmocka_unit_test(code_never_sees_what_lies_beside_the_view),
        cmocka_unit_test(an_exact_sum_is_mapped_before_it_is_narrowed),
        cmocka_unit_test(a_comma_locale_changes_nothing),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
