#include "plan/states.h"

int fcl_real_bits(const fcl_slot *slot, const fcl_traits *traits)
{
    if (fcl_is_real(fcl_slot_type(slot)))
        return fcl_slot_type(slot) == FOLDCL_F64 ? 64 : 32;
    /* Integers get f64 unless the output is a narrower real: truncating an f32
     * into an integer could miss by one. */
    const foldcl_dtype stored = fcl_part_of(slot->dtype);
    const bool wide = stored == FOLDCL_F64 || !fcl_is_real(stored);
    const fcl_gives gives = fcl_operator_of(slot->op)->gives;
    return wide && traits->fp64 && (gives == GIVES_REAL || gives == GIVES_WIDE) ? 64 : 32;
}

typedef struct {
    int count, bytes;
    int slack; /* bytes, for own states that are aligned beyond their fields */
} fields_t;

/* For one output, in all the slots' states. */
static fields_t state_fields(const fcl_planner *p, int width, bool with_guards)
{
    const fcl_request *request = p->request;
    const int index = p->recipe->index_bits / 8;
    fields_t fields = {0};
    int s = 0;
    do {
        const fcl_slot *slot = &request->slots[s];
        const fcl_fields f = fcl_slot_fields(slot, p->recipe->index_bits);
        const int real = fcl_real_bits(slot, p->traits) / 8;
        const int value = foldcl_dtype_size(fcl_slot_type(slot)) == 8 ? 8 : 4;
        const int parts = fcl_slot_parts(slot);
        fields.count += parts * (f.reals + f.values + f.indices + f.longs + f.ints);
        fields.bytes += parts * (f.reals * real + f.values * value + f.indices * index +
                                 f.longs * 8 + f.ints * 4);
        if (f.guard && !with_guards) {
            fields.count -= parts;
            fields.bytes -= parts * (f.guard == FIELD_POWER ? 8 : real);
        }
        if (request->slot_count > 1 && slot->own_alignment > 8)
            fields.slack += 2 * slot->own_alignment + 8 * width;
    } while (++s < request->slot_count);
    return fields;
}

/* A vector is aligned to its size. */
static int bytes_of(fields_t fields, int width)
{
    return (fields.bytes == 4 * fields.count ? 4 : 8) * fields.count * width + fields.slack;
}

int fcl_state_bytes(const fcl_planner *p, int width)
{
    return bytes_of(state_fields(p, width, true), width);
}

int fcl_state_weight(const fcl_planner *p, int width)
{
    return bytes_of(state_fields(p, width, false), width);
}

void fcl_plan_state(fcl_planner *p)
{
    fcl_recipe *r = p->recipe;
    const fields_t fields = state_fields(p, r->width, true);
    r->state_bytes = bytes_of(fields, r->width);
    r->padded = r->state_bytes != fields.bytes * r->width && !fields.slack;
}
