#include "request/slot.h"

fcl_on_complex fcl_complex_way(const fcl_slot *slot)
{
    return fcl_is_complex(slot->element) && !slot->own ? fcl_operator_of(slot->op)->on_complex
                                                       : COMPLEX_REFUSED;
}

static bool takes_complex_as(const fcl_slot *slot, fcl_on_complex way)
{
    return fcl_complex_way(slot) == way;
}

foldcl_dtype fcl_default_dtype(const fcl_slot *slot, foldcl_dtype element)
{
    const bool picks = fcl_operator_of(slot->op)->takes_method && !fcl_interpolates(slot);
    return slot->own ? slot->own_result
                     : foldcl_op_default_dtype(picks ? FOLDCL_MIN : slot->op, element);
}

int fcl_slot_parts(const fcl_slot *slot)
{
    return 1 + (fcl_complex_way(slot) >= COMPLEX_PAIR);
}

foldcl_dtype fcl_slot_type(const fcl_slot *slot)
{
    /* The magnitude of a c64 may be beyond f32. */
    const bool widens =
        takes_complex_as(slot, COMPLEX_MAGNITUDE) && fcl_part_of(slot->dtype) == FOLDCL_F64;
    return widens ? FOLDCL_F64 : fcl_part_of(slot->element);
}

bool fcl_gives_complex(const fcl_slot *slot)
{
    return takes_complex_as(slot, COMPLEX_PAIR) || takes_complex_as(slot, COMPLEX_WHOLE);
}

bool fcl_slot_counts(const fcl_slot *slot)
{
    const fcl_operator *op = fcl_operator_of(slot->op);
    if (op->averages)
        return slot->skip_nan || slot->masked;
    /* Where NaN is skipped, an extreme lets it stand for "nothing yet". */
    return slot->masked && (op->takes_correction || (op->selects && !slot->skip_nan));
}

int fcl_own_count_bytes(const fcl_slot *slot)
{
    return slot->masked ? (int)max64(slot->own_alignment, 8) : 0;
}

const fcl_body *fcl_slot_body(const fcl_slot *slot, int index_bits)
{
    if (slot->own || slot->exact)
        return slot->own ? &fcl_own_body : &fcl_exact_body;
    if (takes_complex_as(slot, COMPLEX_WHOLE))
        return &fcl_complex_prod_body;
    return fcl_body_for(slot->op, fcl_slot_type(slot), fcl_part_of(slot->dtype), slot->indexed,
                        index_bits);
}

fcl_fields fcl_slot_fields(const fcl_slot *slot, int index_bits)
{
    if (slot->own) {
        const int bytes = slot->own_bytes + fcl_own_count_bytes(slot);
        return slot->own_alignment > 4 ? (fcl_fields){.longs = bytes / 8}
                                       : (fcl_fields){.ints = bytes / 4};
    }
    const foldcl_dtype type = fcl_slot_type(slot);
    fcl_fields fields =
        fcl_count_fields(fcl_slot_body(slot, index_bits), type, fcl_slot_counts(slot));
    /* It shares the state of norm2, but only needs the exponent for results near the ends of the
     * range. */
    if (slot->op == FOLDCL_SUMSQ && fcl_is_wide_real(type))
        fields.guard = FIELD_EXPONENT;
    return fields;
}

int fcl_part_words(const fcl_slot *slot)
{
    const fcl_fields f = fcl_slot_fields(slot, 64);
    return f.reals + f.values + f.indices + f.longs + (f.ints + 1) / 2;
}
