#include "specialise.h"

#include "caller.h"
#include "kernel_sources.h"

#include <stdio.h>
#include <string.h>

/* Oclgrind reports a copy of padding as a use of undefined values. */
#define UNPADDED "#pragma pack(4)\n"

typedef struct {
    const fcl_request *request;
    const fcl_recipe *recipe;
    const fcl_traits *traits;
    fcl_text *text;
    bool whole;
} writer_t;

static void add_file(const writer_t *w, const char *name)
{
    fcl_text_printf(w->text, w->whole ? "#line 1 \"%s\"\n" : "#include \"%s\"\n", name);
    for (size_t i = 0; w->whole && i < COUNT_OF(kernel_sources); i++)
        if (strcmp(kernel_sources[i].name, name) == 0)
            fcl_text_add(w->text, (const char *)kernel_sources[i].text);
}

/* Slots and targets define the same names in turn. */
static void define(const writer_t *w, const char *name, const char *value)
{
    if (w->whole)
        fcl_text_printf(w->text, "#undef %s\n", name);
    if (value)
        fcl_text_printf(w->text, "#define %s %s\n", name, value);
}

static void define_number(const writer_t *w, const char *name, int value)
{
    char digits[16];
    snprintf(digits, sizeof digits, "%d", value);
    define(w, name, value < 0 ? NULL : digits);
}

static void define_list(const writer_t *w, const char *name, int count)
{
    fcl_text_printf(w->text, "#define %s(X)", name);
    for (int i = 0; i < count; i++)
        fcl_text_printf(w->text, " X(%d)", i);
    fcl_text_add(w->text, "\n");
}

static bool uses_fp64(const writer_t *w)
{
    bool uses = w->request->has_code && w->traits->fp64;
    for (const fcl_slot *slot = w->request->slots;
         slot < w->request->slots + w->request->slot_count; slot++)
        uses |= fcl_real_bits(w->request, slot, w->traits) == 64 || slot->dtype == FOLDCL_F64;
    return uses;
}

static void define_inputs(const writer_t *w)
{
    const fcl_request *request = w->request;
    define_number(w, "INPUTS", request->input_count);
    define_list(w, "EACH_INPUT", request->input_count);
    for (int i = 0; i < request->input_count; i++)
        fcl_text_printf(w->text, "#define INPUT_BYTES_%d %d\n", i,
                        fcl_dtype_of(request->views[i].dtype)->size);
    define_number(w, "LEAD", w->recipe->lead);
    define_number(w, "MAPS", request->map != NULL);
    define_number(w, "NARROW_LITERALS", request->narrow_literals);
    define_number(w, "PARAMETER_COUNT", request->parameter_count);
    fcl_text_add(w->text, "#define PARAMETER_VALUES(g)");
    for (int i = 0; i < request->parameter_count; i++) {
        const fcl_dtype *dtype = fcl_dtype_of(request->parameter_dtypes[i]);
        fcl_text_printf(w->text, " , as_%s((%s)(g)->parameter[%d])", dtype->value,
                        dtype->size == 4 ? "uint" : "ulong", i);
    }
    fcl_text_add(w->text, "\n");
}

static void add_reading(const writer_t *w)
{
    add_file(w, "input.cl");
    for (int i = 0; i < w->request->input_count; i++) {
        const fcl_dtype *dtype = fcl_dtype_of(w->request->views[i].dtype);
        define_number(w, "INPUT", i);
        define(w, "SRC_STORAGE", dtype->storage);
        define(w, "SRC_VALUE", dtype->value);
        define_number(w, "SRC_KIND", (int)dtype->kind);
        define_number(w, "SRC_BYTES", dtype->size);
        define_number(w, "LOAD", (int)w->recipe->load[i]);
        add_file(w, "load.cl");
    }
    add_file(w, "read.cl");
}

static void add_common(const writer_t *w)
{
    const fcl_recipe *r = w->recipe;
    const fcl_dtype *input = fcl_dtype_of(w->request->element);
    define_number(w, "ON_CPU", w->traits->cpu);
    /* POCL 7.1's compiler can crash on a state that is shuffled and passed to calls. */
    define_number(w, "CALLS_ARE_CHEAP",
                  w->traits->cheap_calls && r->exchange != FOLDCL_EXCHANGE_SUBGROUPS);
    define_number(w, "UNOPTIMISED", w->traits->unoptimised);
    define_number(w, "NVIDIA", w->traits->nvidia);
    define_number(w, "USES_FP64", uses_fp64(w));
    define_number(w, "PHASE", (int)w->request->phase);
    define_number(w, "SEGMENTS", w->request->segmented);
    define_inputs(w);
    define_number(w, "IN_KIND", (int)input->kind);
    define_number(w, "IN_BYTES", input->size);
    define(w, "VALUE", input->value);
    define(w, "INDEX", r->index_bits == 32 ? "int" : "long");
    define_number(w, "INDEX_BITS", r->index_bits);
    define(w, "OFFSET", r->offset_bits == 32 ? "int" : "long");
    define_number(w, "ONE_RUN", r->one_run);
    define_number(w, "BACKWARD", r->backward);
    define_number(w, "SELECTS_K", w->request->k > 0);
    define_number(w, "RADIX", r->radix);
    define_number(w, "VECTOR", r->vector);
    define_number(w, "COLUMNS", r->columns);
    define_number(w, "ROWS", r->rows);
    define_number(w, "WIDTH", r->width);
    define_number(w, "UNROLL", r->unroll);
    define_number(w, "FIRST_TILE_APART", r->first_apart);
    define_number(w, "RAGGED", r->ragged);
    /* Aligned rows share the program of those that are peeled: their heads are empty. */
    define_number(w, "PEELS", r->load[r->lead] == LOAD_ALIGNED && r->columns == 1);
    define_number(w, "PACKED", r->packed);
    define_number(w, "STRATEGY", (int)r->strategy);
    define_number(w, "GROUP_TREE", r->merge == FOLDCL_MERGE_TREE);
    define_number(w, "MERGE_EACH_STEP", r->merge == FOLDCL_MERGE_EACH_STEP);
    define_number(w, "TARGETS", w->request->target_count);
    define_list(w, "EACH_TARGET", w->request->target_count);
    static const char *const files[] = {"arguments.h", "types.cl", "lanes.cl", "walk.cl",
                                        "block.cl",    "sink.cl",  "team.cl"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        add_file(w, files[i]);
    if (w->request->phase < PHASE_MERGE)
        add_reading(w);
}

static void define_targets(const writer_t *w, const fcl_slot *slot)
{
    define_number(w, "VALUES_TARGET", slot->values);
    define_number(w, "INDICES_TARGET", slot->indices);
}

static void add_stores(const writer_t *w, int number)
{
    const fcl_slot *slot = &w->request->slots[number];
    const int targets[] = {slot->values, slot->indices};
    char map[32];
    snprintf(map, sizeof map, "caller_map_%d", number);
    for (int i = 0; i < 2; i++) {
        if (targets[i] < 0)
            continue;
        const fcl_dtype *dtype = fcl_dtype_of(fcl_target(w->request, targets[i])->dtype);
        const bool maps = i == 0 && slot->map;
        define_number(w, "TARGET", targets[i]);
        define(w, "OUT_STORAGE", dtype->storage);
        define_number(w, "OUT_KIND", (int)dtype->kind);
        define(w, "OUT_GIVEN", !i ? "RESULT" : slot->own ? "long" : "INDEX");
        define(w, "OUT_FROM", maps ? fcl_mapped_type(w->request, slot, w->traits) : "OUT_GIVEN");
        define(w, "OUT_MAP", maps ? map : NULL);
        add_file(w, "store.cl");
    }
}

/* As the bits of two floats, which needs neither fp64 nor a locale. */
static void define_correction(const writer_t *w, double correction)
{
    const float high = (float)correction, parts[2] = {high, (float)(correction - high)};
    uint32_t bits[2];
    memcpy(bits, parts, sizeof bits);
    char value[80];
    snprintf(value, sizeof value, "((REAL)as_float(0x%" PRIx32 "u) + as_float(0x%" PRIx32 "u))",
             bits[0], bits[1]);
    define(w, "CORRECTION", value);
}

static void define_options(const writer_t *w, const char *defines)
{
    char name[32], value[32];
    int used = 0;
    for (; sscanf(defines, " %31[^=]=%31s%n", name, value, &used) == 2; defines += used)
        define(w, name, value);
}

static void add_slot(const writer_t *w, int number)
{
    const fcl_slot *slot = &w->request->slots[number];
    const fcl_operator *op = fcl_operator_of(slot->op);
    const fcl_body body = fcl_slot_body(w->request, slot, w->recipe->index_bits);
    const int real_bits = fcl_real_bits(w->request, slot, w->traits);
    define_number(w, "SLOT", number);
    define(w, "REAL", real_bits == 32 ? "float" : "double");
    define_number(w, "REAL_BITS", real_bits);
    define_number(w, "SKIP_NAN", slot->skip_nan);
    add_file(w, "slot_begin.cl");
    define_options(w, op->defines);
    if (op->takes_correction)
        define_correction(w, slot->correction);
    if (slot->own) {
        define(w, "OWN_RESULT", fcl_dtype_of(slot->own_result)->value);
        define_number(w, "OWN_BYTES", slot->own_bytes);
    }
    if (slot->exact) {
        /* It is rounded to the type that its map takes, if it has one. */
        const bool wide = w->request->element == FOLDCL_F64 || slot->dtype == FOLDCL_F64;
        const fcl_dtype *rounded = fcl_dtype_of(!slot->map ? slot->dtype
                                                : wide     ? FOLDCL_F64
                                                           : FOLDCL_F32);
        define_number(w, "VALUES_KIND", (int)rounded->kind);
        define_number(w, "VALUES_BYTES", rounded->size);
    }
    if (w->request->phase != PHASE_WHOLE) {
        const int at = fcl_record_words(w->request, number);
        define_number(w, "RECORD_AT", at);
        define_number(w, "RECORD_WORDS", fcl_record_words(w->request, number + 1) - at);
    }
    define_number(w, "SELECTS", op->selects);
    define_targets(w, slot);
    if (body.helper)
        add_file(w, body.helper);
    add_file(w, body.file);
    add_stores(w, number);
    add_file(w, "slot_end.cl");
}

static void add_fold(const writer_t *w)
{
    const fcl_recipe *r = w->recipe;
    define_number(w, "PANEL", r->panel);
    define_number(w, "STATE_BYTES", r->state_bytes);
    define_number(w, "FILLS_PADDING", w->traits->fears_padding);
    define_number(w, "STATE_IS_PADDED", r->padded);
    define_number(w, "EXCHANGE", (int)r->exchange - FOLDCL_EXCHANGE_LOCAL);
    define_number(w, "SHUFFLE", (int)w->traits->shuffle);
    define_list(w, "EACH_SLOT", w->request->slot_count);
    add_file(w, "operator.cl");
    for (int s = 0; s < w->request->slot_count; s++)
        add_slot(w, s);
    add_file(w, "slots.cl");
    if (w->request->phase >= PHASE_MERGE)
        return;
    add_file(w, "exchange.cl");
    add_file(w, "strategy.cl");
    if (w->request->segmented)
        define(w, "SEGMENT_OFFSET",
               fcl_dtype_of(w->request->views[w->request->input_count].dtype)->value);
    add_file(w, w->request->segmented ? "segments/path.cl" : "splits.cl");
    add_file(w, w->request->segmented ? "segments/fold.cl" : "fold.cl");
}

static void add_topk(const writer_t *w)
{
    const fcl_recipe *r = w->recipe;
    define_number(w, "SMALLEST", w->request->slots[0].smallest);
    define_number(w, "LIST", r->list);
    define_number(w, "NETWORK", r->network);
    add_file(w, "topk/entry.cl");
    define_targets(w, &w->request->slots[0]);
    add_stores(w, 0);
    if (w->request->phase >= PHASE_MERGE) {
        add_file(w, "topk/records.cl");
        return;
    }
    add_file(w, "topk/scan.cl");
    if (r->network)
        add_file(w, "topk/network.cl");
    add_file(w, r->strategy == FOLDCL_STRATEGY_WORK_ITEM ? "topk/item.cl" : "topk/team.cl");
    add_file(w, "topk/select.cl");
    if (r->radix)
        add_file(w, "topk/radix.cl");
}

void fcl_specialise(const fcl_request *request, const fcl_recipe *recipe, const fcl_traits *traits,
                    bool whole, fcl_text *text)
{
    const writer_t w = {request, recipe, traits, text, whole};
    fcl_text_add(text, traits->unoptimised ? UNPADDED : "");
    if (request->has_code)
        fcl_write_caller(request, traits, text);
    add_common(&w);
    if (request->slots[0].op == FOLDCL_TOPK)
        add_topk(&w);
    else
        add_fold(&w);
    if (request->phase >= PHASE_MERGE)
        add_file(&w, "records.cl");
}

void fcl_specialise_probe(const fcl_request *request, int slot, const fcl_traits *traits,
                          fcl_text *text)
{
    const writer_t w = {request, NULL, traits, text, true};
    fcl_text_add(text, traits->unoptimised ? UNPADDED : "");
    fcl_write_probe(request, slot, traits, text);
    add_file(&w, "probe.cl");
}

/* Told that it may use 64 registers, NVIDIA's compiler keeps more loads in flight for segments, and
 * fits a fourth group on a unit for a variance of f16 in many runs. Larger kernels would spill. */
static bool caps_registers(const fcl_request *request, const fcl_recipe *r)
{
    if (request->input_count > 1)
        return false;
    if (request->segmented)
        return r->state_bytes <= 8 && r->vector * r->unroll <= 16;
    return request->element == FOLDCL_F16 && !request->has_code && request->slot_count == 1 &&
           !request->k && r->state_bytes > 16 && r->state_bytes <= 32 && !r->one_run &&
           r->columns == 1 && !r->peels && r->vector * r->unroll <= 32;
}

fcl_options fcl_build_options(const fcl_request *request, const fcl_recipe *recipe,
                              const fcl_traits *traits)
{
    const int version =
        recipe && recipe->exchange == FOLDCL_EXCHANGE_SUBGROUPS ? traits->c_version : 120;
    const bool capped = recipe && traits->nvidia && caps_registers(request, recipe);
    fcl_options options;
    /* Without -w, some drivers print a count of warnings to standard error. */
    snprintf(
        options.text, sizeof options.text, "-w -cl-std=CL%d.%d%s%s%s%s", version / 100,
        version / 10 % 10, traits->exact_divide ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
        request->narrow_literals ? " -cl-single-precision-constant" : "",
        traits->unoptimised ? " -cl-opt-disable" : "", capped ? " -cl-nv-maxrregcount=64" : "");
    return options;
}
