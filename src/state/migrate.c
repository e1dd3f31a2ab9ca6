#include "state/migrate.h"

#include "plan/states.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* One slot's record, in today's layout. */
typedef struct {
    unsigned char *words;
    int last; /* the word that is added */
    const fcl_dtype *real;
} record_t;

/* The first fields of cl/ops/variance.cl. Those of cl/ops/norm2.cl start alike. */
enum { SQUARES, SQUARES_ERROR, REST, ANCHOR };

static double get_real(record_t r, int word)
{
    float narrow = 0;
    double wide = 0;
    memcpy(r.real->size == 8 ? (void *)&wide : &narrow, r.words + 8 * (size_t)word,
           (size_t)r.real->size);
    return r.real->size == 8 ? wide : narrow;
}

static void put_real(record_t r, int word, double wide)
{
    const float narrow = (float)wide;
    memcpy(r.words + 8 * (size_t)word, r.real->size == 8 ? (const void *)&wide : &narrow,
           (size_t)r.real->size);
}

static void scale_word(record_t r, int word, int exponent)
{
    put_real(r, word, ldexp(get_real(r, word), exponent));
}

/* The exponent that brings a magnitude near to 1, as far as a normal number can. */
static int exponent_to_one(record_t r, double magnitude)
{
    const int most = r.real->most_exponent - 1;
    return magnitude > 0 && magnitude <= DBL_MAX ? (int)clamp64(-ilogb(magnitude), -most, most) : 0;
}

/* A merge takes a sum of squares to be near to its unit, and no squares to have the least unit. */
static void add_exponent(record_t r)
{
    const double squares = get_real(r, SQUARES);
    const int by = exponent_to_one(r, sqrt(squares));
    scale_word(r, SQUARES, 2 * by);
    scale_word(r, SQUARES_ERROR, 2 * by);
    const uint64_t biased = squares == 0 ? 1 : (uint64_t)(r.real->most_exponent - by);
    memcpy(r.words + 8 * (size_t)r.last, &biased, 8);
}

/* A merge guards against overflow, but takes tiny states to be scaled up already. */
static void add_variance_scale(record_t r)
{
    const double reach = fmax(fabs(get_real(r, ANCHOR)), sqrt(get_real(r, SQUARES)));
    const int by = reach < 0x1p-16 ? exponent_to_one(r, reach) : 0;
    scale_word(r, SQUARES, 2 * by);
    scale_word(r, SQUARES_ERROR, 2 * by);
    scale_word(r, REST, by);
    scale_word(r, ANCHOR, by);
    put_real(r, r.last, ldexp(1, by));
}

static void add_word(record_t r, foldcl_op op, fcl_field_kind guard)
{
    memset(r.words + 8 * (size_t)r.last, 0, 8);
    if (guard == FIELD_EXPONENT)
        add_exponent(r);
    else if (op == FOLDCL_VAR || op == FOLDCL_STD)
        add_variance_scale(r);
    else if (guard != FIELD_POWER) /* nothing is kept apart, and nothing is scaled */
        put_real(r, r.last, guard == FIELD_APART ? -INFINITY : 1);
}

bool fcl_record_grew(const fcl_request *whole, int slot)
{
    return fcl_slot_fields(&whole->slots[slot], 64).guard != FIELD_NONE;
}

void fcl_migrate_records(const fcl_request *whole, const fcl_traits *traits, const void *old,
                         void *records)
{
    const size_t apart = 8 * (size_t)fcl_record_words(whole, whole->slot_count);
    size_t old_apart = apart;
    for (int s = 0; s < whole->slot_count; s++)
        old_apart -= fcl_record_grew(whole, s) ? 8 : 0;
    const size_t count = (size_t)fcl_result_count(whole);
    const unsigned char *from = old;
    unsigned char *to = records;
    for (int s = 0; s < whole->slot_count; s++) {
        const fcl_slot *slot = &whole->slots[s];
        const fcl_field_kind guard = fcl_slot_fields(slot, 64).guard;
        const int words = fcl_record_words(whole, s + 1) - fcl_record_words(whole, s);
        const size_t kept = 8 * (size_t)(words - (guard != FIELD_NONE));
        const fcl_dtype *real =
            fcl_dtype_of(fcl_real_bits(slot, traits) == 64 ? FOLDCL_F64 : FOLDCL_F32);
        for (size_t i = 0; i < count; i++) {
            memcpy(to + i * apart, from + i * old_apart, kept);
            if (guard != FIELD_NONE)
                add_word((record_t){to + i * apart, words - 1, real}, slot->op, guard);
        }
        from += kept;
        to += 8 * (size_t)words;
    }
}
