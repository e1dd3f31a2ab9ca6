#include "plan/slots.h"

#include "plan/states.h"

#include <stdio.h>
#include <string.h>

const char *fcl_mapped_type(const fcl_request *request, const fcl_slot *slot,
                            const fcl_traits *traits)
{
    foldcl_dtype from =
        slot->own ? slot->own_result : foldcl_op_default_dtype(slot->op, request->element);
    if (!slot->own && from == FOLDCL_F64 && !fcl_is_real(request->element))
        from = slot->op == FOLDCL_NORM1 && !fcl_is_real(slot->dtype) ? FOLDCL_U64
               : fcl_real_bits(request, slot, traits) == 64          ? FOLDCL_F64
                                                                     : FOLDCL_F32;
    if (from == FOLDCL_F64 || slot->dtype == FOLDCL_F64)
        return "double";
    return fcl_is_real(from) || fcl_is_real(slot->dtype) ? "float"
           : from == FOLDCL_U64                          ? "ulong"
                                                         : "long";
}

static void define_targets(const fcl_outline *o, const fcl_slot *slot)
{
    fcl_define_number(o, "VALUES_TARGET", slot->values);
    fcl_define_number(o, "INDICES_TARGET", slot->indices);
}

static void add_stores(const fcl_outline *o, int number)
{
    const fcl_slot *slot = &o->request->slots[number];
    const bool full_size = fcl_full_targets(o->request) > 0;
    const int targets[] = {slot->values, slot->indices};
    char map[32];
    snprintf(map, sizeof map, "foldcl_map_%d", number);
    for (int i = 0; i < 2; i++) {
        if (targets[i] < 0)
            continue;
        const fcl_dtype *dtype = fcl_dtype_of(fcl_target(o->request, targets[i])->dtype);
        const bool maps = i == 0 && slot->map;
        fcl_define_number(o, "TARGET", targets[i]);
        fcl_define(o, "OUT_STORAGE", dtype->storage);
        fcl_define_number(o, "OUT_KIND", (int)dtype->kind);
        fcl_define(o, "OUT_GIVEN", !i ? "RESULT" : slot->own ? "long" : "INDEX");
        fcl_define(o, "OUT_FROM",
                   maps ? fcl_mapped_type(o->request, slot, o->traits) : "OUT_GIVEN");
        fcl_define(o, "OUT_MAP", maps ? map : NULL);
        fcl_define_number(o, "FULL_SIZE", full_size);
        fcl_define_number(o, "DECODES", false);
        fcl_include(o, "write/map.cl");
        if (dtype->kind == KIND_REAL && dtype->size < 4)
            fcl_include(o, "write/round.cl");
        fcl_include(o, dtype->format);
        fcl_include(o, full_size ? "write/block.cl" : "write/result.cl");
    }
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

static void add_slot(const fcl_outline *o, int number)
{
    const fcl_slot *slot = &o->request->slots[number];
    const fcl_operator *op = fcl_operator_of(slot->op);
    const fcl_body *body = fcl_slot_body(o->request, slot, o->schedule->recipe.index_bits);
    const int real_bits = fcl_real_bits(o->request, slot, o->traits);
    fcl_define_number(o, "SLOT", number);
    fcl_define(o, "REAL", real_bits == 32 ? "float" : "double");
    /* A result that is beyond f32 may fit an f64 output. */
    const bool stores_f64 = slot->values >= 0 && slot->dtype == FOLDCL_F64;
    fcl_define(o, "REAL_RESULT", stores_f64 ? "double" : "REAL");
    fcl_define_number(o, "REAL_BITS", real_bits);
    fcl_define_number(o, "SKIP_NAN", slot->skip_nan);
    fcl_define_number(o, "COUNTS", fcl_slot_counts(slot));
    fcl_include(o, "ops/slot/begin.cl");
    define_options(o, body->options, op->defines);
    if (op->takes_correction)
        define_correction(o, slot->correction);
    if (slot->own) {
        fcl_define(o, "OWN_RESULT", fcl_dtype_of(slot->own_result)->value);
        fcl_define_number(o, "OWN_BYTES", slot->own_bytes);
    }
    if (slot->exact) {
        /* It is rounded to the type that its map takes, if it has one. */
        const bool wide = o->request->element == FOLDCL_F64 || slot->dtype == FOLDCL_F64;
        const fcl_dtype *rounded = fcl_dtype_of(!slot->map ? slot->dtype
                                                : wide     ? FOLDCL_F64
                                                           : FOLDCL_F32);
        fcl_define_number(o, "PRECISION", rounded->precision);
        fcl_define_number(o, "MOST_EXPONENT", rounded->most_exponent);
        fcl_define_number(o, "VALUES_BYTES", rounded->size);
    }
    if (o->request->from_records || o->request->to_records) {
        const int at = fcl_record_words(o->request, number);
        fcl_define_number(o, "RECORD_AT", at);
        fcl_define_number(o, "RECORD_WORDS", fcl_record_words(o->request, number + 1) - at);
    }
    fcl_define_number(o, "SELECTS", op->selects);
    define_targets(o, slot);
    if (body->helper)
        fcl_include(o, body->helper);
    fcl_include(o, body->file);
    add_stores(o, number);
    fcl_define_number(o, "WRITES_SLICES", !o->request->to_records && !fcl_full_targets(o->request));
    fcl_include(o, "ops/slot/end.cl");
}

void fcl_add_operators(const fcl_outline *o)
{
    const fcl_recipe *r = &o->schedule->recipe;
    fcl_define_number(o, "STATE_BYTES", r->state_bytes);
    fcl_define_number(o, "KEEPS_DENORMALS", o->traits->denormals);
    fcl_define_number(o, "FILLS_PADDING", o->traits->quirks.breaks_padding);
    fcl_define_number(o, "PACKS_STATES", o->traits->quirks.spills_padding);
    fcl_define_number(o, "STATE_IS_PADDED", r->padded);
    fcl_define_number(o, "MAY_BE_EMPTY", o->request->family->selects_from_empty);
    fcl_define_list(o, "EACH_SLOT", o->request->slot_count);
    fcl_include(o, "ops/slot/interface.cl");
    fcl_include(o, "ops/slot/words.cl");
    for (int s = 0; s < o->request->slot_count; s++)
        add_slot(o, s);
    fcl_include(o, "ops/slot/all.cl");
}
