#include "state/migrate.h"

#include "plan/states.h"

#include <string.h>

bool fcl_record_grew(const fcl_request *whole, int slot)
{
    return fcl_slot_fields(whole, &whole->slots[slot], 64).guard != FIELD_NONE;
}

/* The word that says that nothing is scaled, and nothing kept apart. */
static uint64_t added_word(const fcl_request *whole, const fcl_slot *slot, const fcl_traits *traits)
{
    const fcl_dtype *real =
        fcl_dtype_of(fcl_real_bits(whole, slot, traits) == 64 ? FOLDCL_F64 : FOLDCL_F32);
    const uint64_t bias = (uint64_t)real->most_exponent;
    switch (fcl_slot_fields(whole, slot, 64).guard) {
    case FIELD_SCALE:
        return bias << (real->precision - 1); /* 1.0 */
    case FIELD_APART:
        return (4 * bias + 3) << (real->precision - 1); /* -inf */
    case FIELD_EXPONENT:
        return bias; /* that of 1.0 */
    default:
        return 0;
    }
}

void fcl_migrate_records(const fcl_request *whole, const fcl_traits *traits, const void *old,
                         void *records)
{
    size_t kept[FOLDCL_MAX_RESULTS], added[FOLDCL_MAX_RESULTS];
    uint64_t word[FOLDCL_MAX_RESULTS];
    for (int s = 0; s < whole->slot_count; s++) {
        added[s] = fcl_record_grew(whole, s) ? 8 : 0;
        kept[s] =
            8 * (size_t)(fcl_record_words(whole, s + 1) - fcl_record_words(whole, s)) - added[s];
        word[s] = added_word(whole, &whole->slots[s], traits);
    }
    const unsigned char *from = old;
    unsigned char *to = records;
    for (int64_t left = fcl_result_count(whole); left > 0; left--) {
        for (int s = 0; s < whole->slot_count; s++) {
            memcpy(to, from, kept[s]);
            from += kept[s];
            to += kept[s];
            for (size_t i = 0; i < added[s]; i++)
                *to++ = (unsigned char)(word[s] >> 8 * i);
        }
    }
}
