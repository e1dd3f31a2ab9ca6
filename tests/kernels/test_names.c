/* Any valid names in the caller's OpenCL C work, whatever else has them. */
#include "request/symbols.h"
#include "support.h"

#include <stdio.h>

/* An own sum, which takes in `term` for each x. */
#define OWN_SUM(before, term)                                                                      \
    before "typedef struct { float total; } state_t;\n"                                            \
           "state_t identity(void) { state_t s = {0}; return s; }\n"                               \
           "void take(state_t *s, value_t x, long index) { s->total += " term "; }\n"              \
           "state_t merge(state_t a, state_t b) { a.total += b.total; return a; }\n"               \
           "float finish(state_t s, long length) { return s.total; }\n"

typedef struct {
    const char *helpers, *map, *parameter, *own[2], *output_map;
} code_t;

/* Each output sums 1, 2, 3 and 4 through the code, in which the parameter is 10. */
static void expect_sums(foldcl_context *context, code_t code, float first, float second)
{
    float data[] = {1, 2, 3, 4}, sums[2] = {0};
    foldcl_output outputs[2];
    for (int i = 0; i < 2; i++)
        outputs[i] = (foldcl_output){.values = {.data = &sums[i], .dtype = FOLDCL_F32},
                                     .own = code.own[i],
                                     .map = i ? code.output_map : NULL};
    const foldcl_reduction r = {{NULL, data, FOLDCL_F32, 1, (int64_t[]){4}},
                                .output_count = 2,
                                .outputs = outputs,
                                .choices = {FOLDCL_STRATEGY_WORK_ITEM, .vector = 1, .unroll = 1},
                                .map = code.map,
                                .helpers = code.helpers,
                                .parameters =
                                    &(foldcl_parameter){code.parameter, FOLDCL_F32, {.f32 = 10}},
                                .parameter_count = code.parameter != NULL};
    foldcl_error error;
    expect_ok(foldcl_reduce_host(context, &r, &error), &error);
    assert_memory_equal(sums, ((float[]){first, second}), sizeof sums);
}

static void helpers_may_be_named_like_components(void **state)
{
    const code_t code = {
        "float hi(float2 q) { return q.hi; }\n"
        "__constant float lo = 1.f, f = 2, s1 = 3, a = 7;\n"
        "typedef float2 xy;\n"
        "struct __attribute__((aligned(8))) range { xy xy; float lo, hi[1]; };\n"
        "float even(float x) { struct range a = {.xy = (xy)(lo, x), .lo = f, {s1}}, *p = &a;\n"
        "    return hi(p->xy.xy) * a.xy.even + p->lo + a.hi[0] * a.xy.s1; }\n",
        "even(x) + a", "a", .output_map = "hi(((xy)(x, lo)).yx)"};
    expect_sums(*state, code, 88, 88);
    expect_sums(*state,
                (code_t){"#define APPLY(function, x) function(x)\n"
                         "float hi(float2 q) { return q.hi; }\n",
                         "APPLY(hi, (float2)(1, x))"},
                10, 10);
    expect_sums(*state,
                (code_t){"__constant int b = 1;\ntypedef struct { int b; } one;\n"
                         "int down(int i) { one n = {0}; while (i-->b) n.b++; return n.b; }\n",
                         "down(x)"},
                6, 6);
}

static void macros_may_declare_and_select_fields_with_such_names(void **state)
{
    const code_t code = {
        "__constant float lo = 2;\n"
        "#define FIELDS(first) float first, other;\n#define GET(r, field) r.field\n"
        "typedef struct { FIELDS(lo) } pair;\n"
        "float twice(float x) { pair p = {x}; return (p.lo + GET(p, lo)) * lo; }\n",
        "twice(x)"};
    expect_sums(*state, code, 40, 40);
}

static void a_map_may_have_literals_of_vectors_structs_and_arrays(void **state)
{
    const code_t code = {"typedef struct { float a, b; } pair;\n"
                         "float product(pair p) { return p.a * p.b; }\n",
                         "dot((float2)(x, fabs(x)), (float2)(1, k)) + product((pair){x, 2}) + "
                         "((float[]){0, x})[1]",
                         "k"};
    expect_sums(*state, code, 140, 140);
}

static void a_parameter_may_be_named_like_a_field_and_a_function(void **state)
{
    expect_sums(*state,
                (code_t){"typedef struct { float scale; } unit;\n"
                         "unit make(float x) { unit u = {x}; return u; }",
                         "make(x).scale * scale", "scale"},
                100, 100);
    expect_sums(*state,
                (code_t){"typedef struct { float step; } unit;\n"
                         "unit make(float x) { unit u = {x * step(2.f, x)}; return u; }\n"
                         "#define STEPPED (make(x).step * step)",
                         "STEPPED", "step"},
                90, 90);
}

static void own_operators_may_use_any_field_of_the_helpers(void **state)
{
    const code_t code = {"typedef struct { float finish, take, twice, state_t; } parts;\n"
                         "parts split(float x) { parts p = {x, 1, 2, 3}; return p; }\n"
                         "float merge(float x) { return -x; }\n"
                         "#define FIRST(p) (p).finish\n",
                         .own = {OWN_SUM("float twice(parts p) { return p.twice * FIRST(p); }\n"
                                         "float hi(float2 q) { return q.hi; }\n",
                                         "hi((float2)(0, twice(split(x)))) + split(x).take"),
                                 OWN_SUM("float hi(float2 q) { return 2 * q.hi; }\n",
                                         "hi((float2)(split(x).state_t))")}};
    expect_sums(*state, code, 24, 24);
}

static void helpers_may_have_the_names_of_the_library_and_of_built_ins(void **state)
{
    const code_t code = {"#define ANSWER 1\n#define state 2\n"
                         "float digit0(float x) { return x; }\n"
                         "float caller_map(float x) { return x; }\n"
                         "float fold(float x) { return x; }\n"
                         "float fold_helper(float x) { return x; }\n"
                         "float mix(float x) { return state * x; }\n",
                         "mix(fold_helper(fold(caller_map(digit0(x)))))",
                         .own = {OWN_SUM("", "mix(x)")}};
    expect_sums(*state, code, 40, 20);
}

static void branches_of_an_if_may_each_open_a_brace(void **state)
{
    const code_t code = {"#if __OPENCL_VERSION__ > 1\nfloat present(float x) {\n"
                         "#else\nint present(int x) {\n#endif\n    return fabs(x);\n}\n"
                         "typedef float block_t;\n"
                         "block_t fold(float x) { return 3 * present(x); }\n",
                         "fold(x)"};
    expect_sums(*state, code, 30, 30);
}

static void collect_symbol(void *user, fcl_name name, bool is_macro)
{
    char *list = user;
    snprintf(list + strlen(list), 200 - strlen(list), "%s%.*s ", is_macro ? "#" : "", name.length,
             name.start);
}

static void expect_symbols(const char *source, const char *wanted)
{
    char list[200] = "";
    fcl_each_symbol(source, collect_symbol, list);
    assert_string_equal(list, wanted);
}

static void only_names_at_file_scope_are_renamed(void **state)
{
    (void)state;
    expect_symbols("#  define A(x) int no1(void) \\\n { no2; }\n"
                   "/* int no3; */ // int no4;\n"
                   "constant float b = FLT_MAX, c[2] = {M_PI_F, '}'};\n"
                   "typedef struct d { int no5; } __attribute__((aligned(8))) e;\n"
                   "enum { F, G = no6 };\n"
                   "static inline float *h(float no7) { return no8(\"{\"); }\n"
                   "A(1)\n"
                   "/* unterminated",
                   "#A b c d e F G h ");
    expect_symbols("int a(void) {\n#if X\nreturn 1; }\n#elif Y\nreturn 2; }\n#else\n}\n#endif\n"
                   "int b(void) { int no1 = no2(); }",
                   "a b ");
    expect_symbols(
        "#if 0\nint a(void) { {\n#endif\nint b(void) { if (1) {} else NO(2) {} }\nint c;",
        "a b c ");
    expect_symbols(
        "#ifdef X\nint a(int x) {\n#endif\n#ifndef X\nint a(long x) {\n#endif\n}\nint b;",
        "a a b ");
    expect_symbols("#endif\n#else\nint a; #", "a ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(helpers_may_be_named_like_components),
        cmocka_unit_test(macros_may_declare_and_select_fields_with_such_names),
        cmocka_unit_test(a_map_may_have_literals_of_vectors_structs_and_arrays),
        cmocka_unit_test(a_parameter_may_be_named_like_a_field_and_a_function),
        cmocka_unit_test(own_operators_may_use_any_field_of_the_helpers),
        cmocka_unit_test(helpers_may_have_the_names_of_the_library_and_of_built_ins),
        cmocka_unit_test(branches_of_an_if_may_each_open_a_brace),
        cmocka_unit_test(only_names_at_file_scope_are_renamed),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
