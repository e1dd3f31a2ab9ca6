#include "codegen/caller.h"

#include "codegen/complex.h"
#include "codegen/names.h"
#include "plan/slots.h"
#include "request/variables.h"

#include <stdio.h>

/* Messages then count lines in the caller's own text. */
static void name_lines(const char *field, int slot, fcl_text *text)
{
    if (slot < 0)
        fcl_text_printf(text, "#line 1 \"%s\"\n", field);
    else
        fcl_text_printf(text, "#line 1 \"outputs[%d].%s\"\n", slot, field);
}

static void quote(const fcl_names *names, const char *source, const char *field, int slot,
                  fcl_text *text)
{
    name_lines(field, slot, text);
    fcl_add_code(names, source, text);
    fcl_text_add(text, "\n\n");
}

/* Older compilers, such as NVIDIA's, refuse this, and inline everything anyway. */
#define INLINING(pragma) "#if __clang_major__ >= 10\n#pragma clang attribute " pragma "\n#endif\n"
#define BEGIN_INLINING INLINING("push(__attribute__((always_inline)), apply_to = function)")
#define END_INLINING INLINING("pop")

/* Every device computes the same from the caller's text, wherever it is used, if
 * no multiplication is fused. POCL is slow in calls that it has not inlined. */
static void begin(const fcl_request *request, const fcl_traits *traits, fcl_names *helpers,
                  fcl_text *text)
{
    if (traits->fp64)
        fcl_text_add(text, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    fcl_text_add(text, "#pragma OPENCL FP_CONTRACT OFF\n");
    /* An inline function that is not inlined has no definition. */
    fcl_text_add(text,
                 traits->quirks.unoptimised ? "#undef inline\n#define inline\n" : BEGIN_INLINING);
    fcl_write_complex(request, traits, text);
    *helpers = (fcl_names){request, NULL, {request->helpers}, "foldcl_helper_"};
    fcl_open_names(helpers, text);
    if (request->helpers)
        quote(helpers, request->helpers, "helpers", -1, text);
}

static void end(const fcl_traits *traits, fcl_text *text)
{
    fcl_text_add(text, traits->quirks.unoptimised ? "" : END_INLINING);
    fcl_text_add(text, "#pragma OPENCL FP_CONTRACT DEFAULT\n");
}

/* Narrow integers are promoted as in C. */
static const char *variable_type(foldcl_dtype dtype)
{
    const fcl_dtype *type = fcl_dtype_of(dtype);
    if (fcl_is_complex(dtype))
        return dtype == FOLDCL_C64 ? "float2" : "double2";
    return type->size < 4 && !fcl_is_real(dtype) ? "int" : type->value;
}

static void declare(const fcl_names *helpers, const char *type, const char *name, fcl_text *text)
{
    fcl_text_printf(text, ", %s ", type);
    fcl_add_code(helpers, name, text);
}

static void declare_parameters(const fcl_names *helpers, fcl_text *text)
{
    const fcl_request *request = helpers->request;
    for (int i = 0; i < request->parameter_count; i++)
        declare(helpers, variable_type(request->parameter_dtypes[i]), request->parameter_names[i],
                text);
}

/* Gives a value one more name, unless the caller has taken that or never uses it. */
static void alias(const fcl_names *helpers, foldcl_dtype dtype, char letter, int number,
                  const char *value, fcl_text *text)
{
    char name[16], hidden[24];
    snprintf(name, sizeof name, "%c%d", letter, number);
    snprintf(hidden, sizeof hidden, "foldcl_%s", name);
    if (!fcl_is_mentioned(helpers->request, name) || fcl_is_callers(helpers->request, name))
        return;
    fcl_text_printf(text, " const %s %s = ", variable_type(dtype), name);
    fcl_add_code(helpers, value ? value : hidden, text);
    fcl_text_add(text, ";");
}

/* Opens a function that evaluates an expression over the inputs. Those after the fourth have only
 * their numbered names, and a weight or a bias has none. With `fed`, the types of the slots'
 * values, it takes those too. */
static void open_function(const fcl_names *helpers, bool constant, const foldcl_dtype *fed,
                          fcl_text *text)
{
    static const char *const letters[FOLDCL_MAX_INPUTS] = {"x", "y", "z", "w"};
    const fcl_request *request = helpers->request;
    const int lettered = (int)min64(request->named_count, FOLDCL_MAX_INPUTS);
    fcl_text_add(text, "(int foldcl_unused");
    for (int i = 0; i < request->given_count; i++) {
        fcl_text_printf(text, ", %s%s ", constant ? "const " : "",
                        variable_type(request->views[i].dtype));
        if (i < lettered)
            fcl_add_code(helpers, letters[i], text);
        else
            fcl_text_printf(text, "foldcl_x%d", i);
    }
    for (int axis = 0; axis < FOLDCL_MAX_RANK; axis++)
        if (request->positions >> axis & 1U)
            fcl_text_printf(text, ", const long i%d", axis);
    for (int s = 0; fed && s < request->slot_count; s++)
        fcl_text_printf(text, ", %s foldcl_r%d", variable_type(fed[s]), s);
    declare_parameters(helpers, text);
    fcl_text_add(text, ") {");
    for (int i = 0; i < request->named_count; i++)
        alias(helpers, request->views[i].dtype, 'x', i, i < lettered ? letters[i] : NULL, text);
    for (int s = 0; fed && s < request->slot_count; s++)
        alias(helpers, fed[s], 'r', s, NULL, text);
}

static void open_then(const fcl_names *helpers, const fcl_traits *traits, fcl_text *text)
{
    foldcl_dtype fed[FOLDCL_MAX_RESULTS] = {0};
    for (int s = 0; s < helpers->request->slot_count; s++)
        fed[s] = fcl_fed_type(helpers->request, s, traits);
    open_function(helpers, false, fed, text);
}

/* Ends a function by returning an expression as a type. A cast that fails is the field's fault. */
static void return_as(foldcl_dtype dtype, const fcl_names *helpers, const char *source,
                      const char *field, int slot, fcl_text *text)
{
    const fcl_dtype *type = fcl_dtype_of(dtype);
    fcl_text_add(text, " return\n");
    name_lines(field, slot, text);
    if (fcl_is_complex(dtype))
        fcl_text_printf(text, "foldcl_to_%s((\n", type->name);
    else
        fcl_text_printf(text, "((%s)(\n", type->kind == KIND_BOOL ? "bool" : type->storage);
    quote(helpers, source, field, slot, text);
    fcl_text_add(text, ")); }\n");
}

static void write_map(const fcl_names *helpers, int slot, fcl_text *text)
{
    const fcl_slot *s = &helpers->request->slots[slot];
    const foldcl_dtype dtype = s->element;
    fcl_text_printf(text, "%s foldcl_read_%d",
                    fcl_is_complex(dtype) ? variable_type(dtype) : fcl_dtype_of(dtype)->value,
                    slot);
    open_function(helpers, false, NULL, text);
    return_as(dtype, helpers, s->of, s->has_of ? "of" : "map", s->has_of ? slot : -1, text);
}

/* Its inputs are constant, so that `x = 5` is refused. */
static void write_mask(const fcl_names *helpers, fcl_text *text)
{
    fcl_text_add(text, "int foldcl_where");
    open_function(helpers, true, NULL, text);
    return_as(FOLDCL_BOOL, helpers, helpers->request->where, "where", -1, text);
}

static void write_then(const fcl_names *helpers, const fcl_traits *traits, fcl_text *text)
{
    const fcl_request *request = helpers->request;
    fcl_text_printf(text, "%s foldcl_then", variable_type(request->then_dtype));
    open_then(helpers, traits, text);
    return_as(request->then_dtype, helpers, request->then, "then", -1, text);
}

/* Only inside a function may an expression have literals of vectors and structs that are not
 * constant. core/probe.cl ends this one. */
static void write_type(const fcl_names *helpers, int slot, fcl_topic topic,
                       const fcl_traits *traits, fcl_text *text)
{
    const fcl_slot *s = &helpers->request->slots[slot];
    fcl_text_add(text, "void foldcl_probe");
    if (topic == ABOUT_THEN)
        open_then(helpers, traits, text);
    else
        open_function(helpers, false, NULL, text);
    fcl_text_add(text, " typedef __typeof__(0 + (\n");
    if (topic == ABOUT_THEN)
        quote(helpers, helpers->request->then, "then", -1, text);
    else
        quote(helpers, s->of, s->has_of ? "of" : "map", s->has_of ? slot : -1, text);
    fcl_text_add(text, ")) foldcl_map_t;\n");
}

static void write_output_map(const fcl_names *helpers, int slot, const fcl_traits *traits,
                             fcl_text *text)
{
    const fcl_request *request = helpers->request;
    const fcl_mapped types = fcl_mapped_types(&request->slots[slot], traits);
    fcl_text_printf(text, "%s foldcl_map_%d(int foldcl_unused", variable_type(types.made), slot);
    declare(helpers, variable_type(types.given), "x", text);
    declare_parameters(helpers, text);
    fcl_text_add(text, ") {");
    return_as(types.made, helpers, request->slots[slot].map, "map", slot, text);
}

/* The names that an own operator is given, and those that it must define. */
static const char interface[] =
    "#define VALUE_IS_REAL\n#define VALUE_LOWEST\n#define VALUE_HIGHEST\n"
    "int value_t, sum_t, state_t, identity, take, merge, finish, locate;";

static void write_own(const fcl_names *helpers, int slot, fcl_text *text)
{
    static const char *const limits[][2][3] = {
        [KIND_SIGNED] = {{"long", "INT_MIN", "INT_MAX"}, {"long", "LONG_MIN", "LONG_MAX"}},
        [KIND_UNSIGNED] = {{"ulong", "0", "UINT_MAX"}, {"ulong", "0", "ULONG_MAX"}},
        [KIND_REAL] = {{"float", "-INFINITY", "INFINITY"}, {"double", "-INFINITY", "INFINITY"}},
    };
    const fcl_request *request = helpers->request;
    const foldcl_dtype element = request->slots[slot].element;
    const fcl_dtype *type = fcl_dtype_of(fcl_part_of(element));
    const char *pair = fcl_is_complex(element) ? "2" : "";
    const bool real = type->kind == KIND_REAL;
    const char *const *types = limits[real                        ? KIND_REAL
                                      : type->kind == KIND_SIGNED ? KIND_SIGNED
                                                                  : KIND_UNSIGNED][type->size == 8];
    fcl_names own = {request, helpers, {interface, request->slots[slot].own}};
    snprintf(own.prefix, sizeof own.prefix, "foldcl_own%d_", slot);
    fcl_open_names(&own, text);
    char given[256];
    snprintf(given, sizeof given,
             "typedef %s%s value_t;\ntypedef %s%s sum_t;\n#define VALUE_IS_REAL %d\n"
             "#define VALUE_LOWEST ((value_t)%s)\n#define VALUE_HIGHEST ((value_t)%s)\n",
             type->value, pair, types[0], pair, real, types[1], types[2]);
    fcl_add_code(&own, given, text);
    quote(&own, request->slots[slot].own, "own", slot, text);
    fcl_close_names(&own, text);
}

void fcl_write_caller(const fcl_request *request, const fcl_traits *traits, fcl_text *text)
{
    fcl_names helpers;
    begin(request, traits, &helpers, text);
    if (request->where && fcl_maps(request))
        write_mask(&helpers, text);
    for (int s = 0; s < fcl_reading_slots(request); s++) {
        if (request->slots[s].of && fcl_maps(request) && fcl_channel_of(request, s) == s)
            write_map(&helpers, s, text);
        if (request->slots[s].map)
            write_output_map(&helpers, s, traits, text);
        if (request->slots[s].own)
            write_own(&helpers, s, text);
    }
    if (request->then)
        write_then(&helpers, traits, text);
    end(traits, text);
    fcl_close_names(&helpers, text);
}

void fcl_write_probe(const fcl_request *request, int slot, fcl_topic topic,
                     const fcl_traits *traits, fcl_text *text)
{
    const bool of_own = topic >= ABOUT_OWN;
    fcl_names helpers;
    begin(request, traits, &helpers, text);
    if (of_own)
        write_own(&helpers, slot, text);
    end(traits, text);
    if (!of_own)
        write_type(&helpers, slot, topic, traits, text);
    fcl_close_names(&helpers, text);
    fcl_text_printf(text, "#define PROBES_OPERATOR %d\n", of_own);
    if (of_own)
        fcl_text_printf(text,
                        "#define OWN(name) foldcl_own%d_##name\n#define GIVES_VALUES %d\n#define "
                        "GIVES_INDICES %d\n",
                        slot, fcl_gives_values(&request->slots[slot]),
                        request->slots[slot].indexed);
}
