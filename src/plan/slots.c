#include "plan/slots.h"

#include "plan/kit.h"
#include "plan/states.h"
#include "request/forms.h"

#include <stdio.h>
#include <string.h>

static foldcl_dtype mapped_part(const fcl_slot *slot, const fcl_traits *traits)
{
    const foldcl_dtype taken = fcl_slot_type(slot), stored = fcl_part_of(slot->dtype);
    foldcl_dtype from = fcl_default_dtype(slot, taken);
    if (!slot->own && from == FOLDCL_F64 && !fcl_is_real(taken))
        from = slot->op == FOLDCL_NORM1 && !fcl_is_real(stored) ? FOLDCL_U64
               : fcl_real_bits(slot, traits) == 64              ? FOLDCL_F64
                                                                : FOLDCL_F32;
    if (from == FOLDCL_F64 || stored == FOLDCL_F64)
        return FOLDCL_F64;
    return fcl_is_real(from) || fcl_is_real(stored) ? FOLDCL_F32
           : from == FOLDCL_U64                     ? FOLDCL_U64
                                                    : FOLDCL_I64;
}

fcl_mapped fcl_mapped_types(const fcl_slot *slot, const fcl_traits *traits)
{
    const foldcl_dtype part = mapped_part(slot, traits);
    const foldcl_dtype pair = part == FOLDCL_F64 ? FOLDCL_C128 : FOLDCL_C64;
    return (fcl_mapped){fcl_gives_complex(slot) ? pair : part,
                        fcl_is_complex(slot->dtype) ? pair : part};
}

foldcl_dtype fcl_fed_type(const fcl_request *request, int slot, const fcl_traits *traits)
{
    const fcl_slot *s = &request->slots[slot];
    if (s->feeds == FEEDS_INDICES)
        return FOLDCL_I64;
    const fcl_mapped types = fcl_mapped_types(s, traits);
    const foldcl_dtype dtype = s->map ? types.made : types.given;
    const bool becomes_real =
        !fcl_is_real(fcl_part_of(dtype)) && fcl_feeds_reals(request, s, traits->fp64);
    return becomes_real ? fcl_working_real(request, s, traits->fp64) : dtype;
}

/* Adds what converts OUT_FROM to a target's type. */
static void add_encoder(const fcl_outline *o, int target)
{
    const foldcl_dtype stored = fcl_target(o->request, target)->dtype;
    const fcl_dtype *dtype = fcl_dtype_of(fcl_part_of(stored));
    fcl_define_number(o, "TARGET", target);
    fcl_define(o, "OUT_STORAGE", dtype->storage);
    fcl_define_number(o, "OUT_KIND", (int)dtype->kind);
    fcl_define_number(o, "OUT_BYTES", dtype->size);
    fcl_define_number(o, "STORED_PARTS", 1 + fcl_is_complex(stored));
    fcl_define_number(o, "FORMAT_BITS", dtype->precision);
    fcl_define_number(o, "FULL_SIZE", target < fcl_full_targets(o->request));
    fcl_define_number(o, "DECODES", false);
    fcl_include(o, "write/map.cl");
    if (dtype->kind == KIND_REAL && dtype->size < 4)
        fcl_include(o, "write/round.cl");
    fcl_include(o, dtype->format);
}

void fcl_add_applied_writer(const fcl_outline *o, foldcl_dtype from)
{
    fcl_define(o, "OUT_GIVEN", fcl_dtype_of(from)->value);
    fcl_define(o, "OUT_FROM", "OUT_GIVEN");
    fcl_define(o, "OUT_MAP", NULL);
    add_encoder(o, 0);
    fcl_include(o, "write/block.cl");
}

static void define_targets(const fcl_outline *o, const fcl_slot *slot)
{
    fcl_define_number(o, "GIVES_VALUES",
                      slot->values >= 0 || (o->request->then && fcl_gives_values(slot)));
    fcl_define_number(o, "VALUES_TARGET", slot->values);
    fcl_define_number(o, "INDICES_TARGET", slot->indices);
}

/* A complex result comes in two parts, and so does what a complex target stores. A real target
 * gets only the part that a map has made. */
static void add_store(const fcl_outline *o, int number, bool is_values)
{
    const fcl_slot *slot = &o->request->slots[number];
    const int target = is_values ? slot->values : slot->indices;
    const foldcl_dtype stored = fcl_target(o->request, target)->dtype;
    const bool full_size = target < fcl_full_targets(o->request), maps = is_values && slot->map;
    const bool in_parts = is_values && (fcl_gives_complex(slot) || fcl_is_complex(stored));
    char map[32];
    snprintf(map, sizeof map, "foldcl_map_%d", number);
    fcl_define(o, "OUT_GIVEN", is_values ? "RESULT" : slot->own ? "long" : "INDEX");
    fcl_define(o, "OUT_FROM",
               maps ? fcl_dtype_of(mapped_part(slot, o->traits))->value : "OUT_GIVEN");
    fcl_define(o, "OUT_MAP", maps && !in_parts ? map : NULL);
    add_encoder(o, target);
    fcl_define_number(o, "GIVEN_PARTS", 1 + (is_values && fcl_gives_complex(slot)));
    if (in_parts) {
        fcl_define(o, "OUT_MAP", maps ? map : NULL);
        fcl_include(o, "write/parts.cl");
    }
    fcl_include(o, full_size  ? "write/block.cl"
                   : in_parts ? "write/complex.cl"
                              : "write/result.cl");
    if (o->request->family->scans)
        fcl_include(o, "write/prefix.cl");
}

static void add_stores(const fcl_outline *o, int number)
{
    if (o->request->slots[number].values >= 0)
        add_store(o, number, true);
    if (o->request->slots[number].indices >= 0)
        add_store(o, number, false);
}

void fcl_add_writers(const fcl_outline *o, int slot)
{
    define_targets(o, &o->request->slots[slot]);
    add_stores(o, slot);
}

/* As the bits of two floats, which needs neither fp64 nor a locale. */
static void define_correction(const fcl_outline *o, double correction)
{
    const float high = (float)correction, parts[2] = {high, (float)(correction - high)};
    uint32_t bits[2];
    memcpy(bits, parts, sizeof bits);
    char value[80];
    snprintf(value, sizeof value, "((REAL)as_float(0x%" PRIx32 "u) + as_float(0x%" PRIx32 "u))",
             bits[0], bits[1]);
    fcl_define(o, "CORRECTION", value);
}

/* Gives each option of the body the operator's value for it, or 0. */
static void define_options(const fcl_outline *o, const char *options, const char *defines)
{
    char option[32], name[32], value[32];
    int used = 0, skipped = 0;
    for (; sscanf(options, "%31s%n", option, &used) == 1; options += used) {
        bool found = false;
        for (const char *at = defines;
             !found && sscanf(at, " %31[^=]=%31s%n", name, value, &skipped) == 2; at += skipped)
            found = strcmp(name, option) == 0;
        fcl_define(o, option, found ? value : "0");
    }
}

/* An exact result is rounded to the type that its map takes, if it has one. */
static void define_rounding(const fcl_outline *o, const fcl_slot *slot)
{
    const foldcl_dtype stored = fcl_part_of(slot->dtype);
    const bool wide = fcl_slot_type(slot) == FOLDCL_F64 || stored == FOLDCL_F64;
    const fcl_dtype *rounded = fcl_dtype_of(!slot->map ? stored : wide ? FOLDCL_F64 : FOLDCL_F32);
    fcl_define_number(o, "PRECISION", rounded->precision);
    fcl_define_number(o, "LEAST_EXPONENT_BELOW_0", -rounded->least_exponent);
    fcl_define_number(o, "MOST_EXPONENT", rounded->most_exponent);
    fcl_define_number(o, "VALUES_BYTES", rounded->size);
}

/* In kernels, a slot's imaginary part is one more slot, which is numbered after all the outputs. */
static int imaginary_number(const fcl_request *request, int slot)
{
    int number = request->slot_count;
    for (int s = 0; s < slot; s++)
        number += fcl_slot_parts(&request->slots[s]) - 1;
    return number;
}

/* The identity of an operator that selects: the worst value of its elements' own type. */
static void define_identity(const fcl_outline *o, const fcl_slot *slot)
{
    const fcl_dtype *type = fcl_dtype_of(fcl_slot_type(slot));
    const bool smallest = slot->op == FOLDCL_MIN || slot->op == FOLDCL_ARGMIN;
    const bool has_sign = type->kind == KIND_SIGNED;
    const int bits = type->kind == KIND_BOOL ? 1 : 8 * type->size - has_sign;
    char worst[32] = "WORST";
    if (slot->op == FOLDCL_MAXABS)
        strcpy(worst, "0");
    else if (type->kind != KIND_REAL && type->size < 4)
        snprintf(worst, sizeof worst, "%d", smallest ? (1 << bits) - 1 : -(has_sign << bits));
    fcl_define(o, "FIRST_VALUE", fcl_operator_of(slot->op)->selects ? worst : "0");
}

static void define_slot(const fcl_outline *o, const fcl_slot *slot)
{
    const fcl_operator *op = fcl_operator_of(slot->op);
    const int real_bits = fcl_real_bits(slot, o->traits);
    fcl_define(o, "REAL", real_bits == 32 ? "float" : "double");
    /* A result that is beyond f32 may fit an f64 output. */
    const bool stores_f64 = fcl_gives_values(slot) && fcl_part_of(slot->dtype) == FOLDCL_F64;
    fcl_define(o, "REAL_RESULT", stores_f64 ? "double" : "REAL");
    fcl_define_number(o, "REAL_BITS", real_bits);
    fcl_define_number(o, "SKIP_NAN", slot->skip_nan);
    fcl_define_number(o, "COUNTS", fcl_slot_counts(slot));
    fcl_define_number(o, "SELECTS", op->selects);
    fcl_define_number(o, "LAST_INDEX", slot->last_index);
    fcl_define_number(o, "ON_COMPLEX", (int)fcl_complex_way(slot));
    define_options(o, fcl_slot_body(slot, o->schedule->recipe.index_bits)->options, op->defines);
    if (op->takes_correction)
        define_correction(o, slot->correction);
    if (slot->own) {
        fcl_define(o, "OWN_RESULT", fcl_dtype_of(slot->own_result)->value);
        fcl_define_number(o, "OWN_BYTES", slot->own_bytes);
        fcl_define_number(o, "OWN_COUNT_BYTES", fcl_own_count_bytes(slot));
    }
    if (slot->exact)
        define_rounding(o, slot);
    if (o->request->family->scans)
        define_identity(o, slot);
    define_targets(o, slot);
}

static bool writes_slices(const fcl_request *request)
{
    return !request->to_records && request->family->result != RESULT_FULL;
}

static void add_feed(const fcl_outline *o, int number)
{
    const fcl_slot *slot = &o->request->slots[number];
    const foldcl_dtype fed = fcl_fed_type(o->request, number, o->traits);
    const bool indices = slot->feeds == FEEDS_INDICES;
    fcl_define_number(o, "FEEDS_INDICES", indices);
    fcl_define(o, "FED_PART", fcl_dtype_of(fcl_part_of(fed))->value);
    fcl_define_number(o, "FED_PARTS", 1 + fcl_is_complex(fed));
    fcl_define(o, "FED_FROM", indices ? "long" : fcl_dtype_of(mapped_part(slot, o->traits))->value);
    fcl_define_number(o, "GIVEN_PARTS", 1 + fcl_gives_complex(slot));
    fcl_define_number(o, "FED_MAPS", slot->map && !indices);
    fcl_include(o, "ops/slot/feed.cl");
}

void fcl_define_part(const fcl_outline *o, int number, bool imaginary)
{
    const fcl_slot *slot = &o->request->slots[number];
    const int other = fcl_slot_parts(slot) > 1 ? imaginary_number(o->request, number) : -1;
    fcl_define_values(o, number, fcl_slot_type(slot));
    define_slot(o, slot);
    fcl_define_number(o, "SLOT", imaginary ? other : number);
    fcl_define_number(o, "IMAGINARY_SLOT", other);
}

/* The real part, or the only one, comes last, and writes the results of both. */
static void add_part(const fcl_outline *o, int number, bool imaginary)
{
    const fcl_request *request = o->request;
    const fcl_slot *slot = &request->slots[number];
    const fcl_body *body = fcl_slot_body(slot, o->schedule->recipe.index_bits);
    fcl_define_part(o, number, imaginary);
    if (request->from_records || request->to_records || request->from_state) {
        fcl_define_number(o, "RECORD_AT",
                          fcl_record_words(request, number) + imaginary * fcl_part_words(slot));
        fcl_define_number(o, "RECORD_WORDS", fcl_part_words(slot));
    }
    fcl_include(o, "ops/slot/begin.cl");
    if (body->helper)
        fcl_include(o, body->helper);
    fcl_include(o, body->file);
    if (!imaginary)
        add_stores(o, number);
    if (!imaginary && (writes_slices(request) || request->family->scans))
        fcl_include(o, "ops/slot/finish.cl");
    if (request->family->scans)
        fcl_include(o, "ops/slot/prefix.cl");
    if (o->schedule->recipe.shifts_states)
        fcl_include(o, "ops/slot/shift.cl");
    if (!imaginary && writes_slices(request))
        fcl_include(o, "ops/slot/write.cl");
    if (!imaginary && request->then)
        add_feed(o, number);
    fcl_include(o, "ops/slot/end.cl");
}

/* The slot of an output's imaginary part, or else its own. */
static int other_number(const fcl_request *request, int slot)
{
    return fcl_slot_parts(&request->slots[slot]) > 1 ? imaginary_number(request, slot) : slot;
}

void fcl_define_results(const fcl_outline *o)
{
    fcl_text_add(o->text, "#define EACH_RESULT(X)");
    for (int t = 0; t < fcl_full_targets(o->request); t++) {
        const fcl_view *view = fcl_target(o->request, t);
        fcl_text_printf(o->text, " X(%d, %s, %d, %d)", t,
                        view->role == ROLE_INDICES ? "_indices" : "_values", view->number,
                        other_number(o->request, view->number));
    }
    fcl_text_add(o->text, "\n");
}

/* Gives each output's slot, and the other one. */
static void define_outputs(const fcl_outline *o)
{
    const fcl_request *request = o->request;
    fcl_text_add(o->text, "#define EACH_OUTPUT(X)");
    for (int s = 0; s < request->slot_count; s++)
        fcl_text_printf(o->text, " X(%d, %d)", s, other_number(request, s));
    fcl_text_add(o->text, "\n");
}

void fcl_add_operators(const fcl_outline *o)
{
    const fcl_recipe *r = &o->schedule->recipe;
    fcl_define_number(o, "STATE_BYTES", r->state_bytes);
    fcl_define_number(o, "KEEPS_DENORMALS", o->traits->denormals);
    fcl_define_number(o, "FILLS_PADDING", o->traits->quirks.breaks_padding);
    fcl_define_number(o, "PACKS_STATES", o->traits->quirks.spills_padding);
    fcl_define_number(o, "STATE_IS_PADDED", r->padded);
    fcl_define_number(o, "MAY_BE_EMPTY",
                      o->request->family->selects_from_empty && writes_slices(o->request));
    fcl_define_number(o, "WRITES_SLICES", writes_slices(o->request));
    fcl_define_list(o, "EACH_SLOT", imaginary_number(o->request, o->request->slot_count));
    define_outputs(o);
    fcl_include(o, "ops/slot/interface.cl");
    fcl_include(o, "ops/slot/words.cl");
    for (int s = 0; s < o->request->slot_count; s++)
        for (int part = fcl_slot_parts(&o->request->slots[s]) - 1; part >= 0; part--)
            add_part(o, s, part);
    fcl_include(o, "ops/slot/all.cl");
}
