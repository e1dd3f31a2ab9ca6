#include "codegen/caller.h"

#include "plan/slots.h"
#include "request/symbols.h"

#include <stdio.h>

typedef struct {
    fcl_text *text;
    const char *suffix; /* NULL: put the names back */
} renamer_t;

/* A macro is left for the caller's text to define. */
static void rename_symbol(void *user, const char *name, int length, bool is_macro)
{
    const renamer_t *r = user;
    if (!r->suffix) {
        fcl_text_printf(r->text, "#undef %.*s\n#pragma pop_macro(\"%.*s\")\n", length, name, length,
                        name);
        return;
    }
    fcl_text_printf(r->text, "#pragma push_macro(\"%.*s\")\n", length, name);
    if (!is_macro)
        fcl_text_printf(r->text, "#undef %.*s\n#define %.*s %.*s_%s\n", length, name, length, name,
                        length, name, r->suffix);
}

static void rename_all(fcl_text *text, const char *source, const char *suffix)
{
    renamer_t renamer = {text, suffix};
    if (source)
        fcl_each_symbol(source, rename_symbol, &renamer);
}

/* Messages then count lines in the caller's own text. */
static void quote(fcl_text *text, const char *source, const char *field, int slot)
{
    if (slot < 0)
        fcl_text_printf(text, "#line 1 \"%s\"\n", field);
    else
        fcl_text_printf(text, "#line 1 \"outputs[%d].%s\"\n", slot, field);
    fcl_text_add(text, source);
    fcl_text_add(text, "\n\n");
}

/* Older compilers, such as NVIDIA's, refuse this, and inline everything anyway. */
#define INLINING(pragma) "#if __clang_major__ >= 10\n#pragma clang attribute " pragma "\n#endif\n"
#define BEGIN_INLINING INLINING("push(__attribute__((always_inline)), apply_to = function)")
#define END_INLINING INLINING("pop")

/* Every device computes the same from the caller's text, wherever it is used, if
 * no multiplication is fused. POCL is slow in calls that it has not inlined. */
static void begin(const fcl_request *request, const fcl_traits *traits, fcl_text *text)
{
    if (traits->fp64)
        fcl_text_add(text, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    fcl_text_add(text, "#pragma OPENCL FP_CONTRACT OFF\n");
    /* An inline function that is not inlined has no definition. */
    fcl_text_add(text,
                 traits->quirks.unoptimised ? "#undef inline\n#define inline\n" : BEGIN_INLINING);
    rename_all(text, request->helpers, "helper");
    if (request->helpers)
        quote(text, request->helpers, "helpers", -1);
}

/* Narrow integers are promoted as in C. */
static const char *variable_type(foldcl_dtype dtype)
{
    const fcl_dtype *type = fcl_dtype_of(dtype);
    return type->size < 4 && !fcl_is_real(dtype) ? "int" : type->value;
}

static void declare(fcl_text *text, foldcl_dtype dtype, const char *name, bool as_constant)
{
    /* At file scope, the name could be a built-in function's. */
    if (as_constant)
        fcl_text_printf(text, "#undef %s\n#define %s caller_variable_%s\n", name, name, name);
    fcl_text_printf(text, as_constant ? "__constant %s %s = 0;\n" : ", %s %s", variable_type(dtype),
                    name);
}

static void declare_inputs(const fcl_request *request, bool as_constants, fcl_text *text)
{
    static const char *const names[FOLDCL_MAX_INPUTS] = {"x", "y", "z", "w"};
    for (int i = 0; i < request->input_count && i < FOLDCL_MAX_INPUTS; i++)
        declare(text, request->views[i].dtype, names[i], as_constants);
}

static void declare_parameters(const fcl_request *request, bool as_constants, fcl_text *text)
{
    for (int i = 0; i < request->parameter_count; i++)
        declare(text, request->parameter_dtypes[i], request->parameter_names[i], as_constants);
}

static void write_map(const fcl_request *request, fcl_text *text)
{
    const fcl_dtype *type = fcl_dtype_of(request->element);
    fcl_text_printf(text, "%s caller_map(int caller_unused", type->value);
    declare_inputs(request, false, text);
    declare_parameters(request, false, text);
    fcl_text_printf(text, ") { return (%s)(\n", type->kind == KIND_BOOL ? "bool" : type->storage);
    quote(text, request->map, "map", -1);
    fcl_text_add(text, "); }\n");
}

static void write_output_map(const fcl_request *request, int slot, const fcl_traits *traits,
                             fcl_text *text)
{
    const char *type = fcl_mapped_type(request, &request->slots[slot], traits);
    fcl_text_printf(text, "%s caller_map_%d(int caller_unused, %s x", type, slot, type);
    declare_parameters(request, false, text);
    fcl_text_add(text, ") { return (\n");
    quote(text, request->slots[slot].map, "map", slot);
    fcl_text_add(text, "); }\n");
}

/* The names that an own operator is given, and those that it must define. */
static const char interface[] =
    "#define VALUE_IS_REAL\n#define VALUE_LOWEST\n#define VALUE_HIGHEST\n"
    "int value_t, sum_t, state_t, identity, take, merge, finish, locate;";

static void begin_own(const fcl_request *request, int slot, fcl_text *text)
{
    static const char *const limits[][2][3] = {
        [KIND_SIGNED] = {{"long", "INT_MIN", "INT_MAX"}, {"long", "LONG_MIN", "LONG_MAX"}},
        [KIND_UNSIGNED] = {{"ulong", "0", "UINT_MAX"}, {"ulong", "0", "ULONG_MAX"}},
        [KIND_REAL] = {{"float", "-INFINITY", "INFINITY"}, {"double", "-INFINITY", "INFINITY"}},
    };
    const fcl_dtype *type = fcl_dtype_of(request->element);
    const bool real = fcl_is_real(request->element);
    const char *const *types = limits[real                        ? KIND_REAL
                                      : type->kind == KIND_SIGNED ? KIND_SIGNED
                                                                  : KIND_UNSIGNED][type->size == 8];
    char suffix[16];
    snprintf(suffix, sizeof suffix, "own%d", slot);
    rename_all(text, interface, suffix);
    rename_all(text, request->slots[slot].own, suffix);
    fcl_text_printf(text,
                    "typedef %s value_t;\ntypedef %s sum_t;\n#define VALUE_IS_REAL %d\n"
                    "#define VALUE_LOWEST ((value_t)%s)\n#define VALUE_HIGHEST ((value_t)%s)\n",
                    type->value, types[0], real, types[1], types[2]);
    quote(text, request->slots[slot].own, "own", slot);
}

void fcl_write_caller(const fcl_request *request, const fcl_traits *traits, fcl_text *text)
{
    begin(request, traits, text);
    if (request->map)
        write_map(request, text);
    for (int s = 0; s < request->slot_count; s++) {
        if (request->slots[s].map)
            write_output_map(request, s, traits, text);
        if (request->slots[s].own) {
            begin_own(request, s, text);
            rename_all(text, request->slots[s].own, NULL);
            rename_all(text, interface, NULL);
        }
    }
    rename_all(text, request->helpers, NULL);
    fcl_text_add(text, traits->quirks.unoptimised ? "" : END_INLINING);
    fcl_text_add(text, "#pragma OPENCL FP_CONTRACT DEFAULT\n");
}

void fcl_write_probe(const fcl_request *request, int slot, const fcl_traits *traits, fcl_text *text)
{
    begin(request, traits, text);
    if (slot < 0) {
        declare_inputs(request, true, text);
        declare_parameters(request, true, text);
        fcl_text_add(text, "typedef __typeof__(0 + (\n");
        quote(text, request->map, "map", -1);
        fcl_text_add(text, ")) caller_type;\n");
    } else {
        begin_own(request, slot, text);
        fcl_text_printf(text, "#define GIVES_VALUES %d\n#define GIVES_INDICES %d\n",
                        request->slots[slot].values >= 0, request->slots[slot].indexed);
    }
    fcl_text_add(text, traits->quirks.unoptimised ? "" : END_INLINING);
    fcl_text_printf(text, "#define PROBES_OPERATOR %d\n", slot >= 0);
}
