/* A slot is one output's operator: what it takes in, and the state that it keeps. Pure. */
#ifndef FCL_SLOT_H
#define FCL_SLOT_H

#include "request/operators.h"

/* What an apply's `then` reads of a slot. */
typedef enum { FEEDS_NOTHING, FEEDS_VALUES, FEEDS_INDICES } fcl_feeds;

typedef struct {
    const char *own, *map; /* or NULL */
    const char *of;        /* its map on read, which may be the reduction's; or NULL */
    double correction;
    int64_t depth; /* its k, or how many q it has; otherwise 0 */
    foldcl_op op;
    foldcl_dtype element;    /* what it takes in; none until a map's is known */
    foldcl_dtype dtype;      /* of its values, or none */
    foldcl_dtype own_result; /* what an own operator's finish returns */
    fcl_feeds feeds;
    int16_t input;   /* that it takes in, if it has no map */
    int16_t first_q; /* among the request's */
    int16_t method;  /* a foldcl_method */
    int16_t own_bytes, own_alignment;
    int16_t values, indices; /* numbers of targets, or -1 */
    bool indexed;            /* it gives indices, at least in the end */
    bool has_of;             /* `of` is the output's, not the reduction's */
    bool masked;             /* the reduction has `where`, or bins */
    bool smallest, skip_nan, exact, last_index;
} fcl_slot;

/* Whether its values are stored, or read by `then`. */
static inline bool fcl_gives_values(const fcl_slot *slot)
{
    return slot->values >= 0 || slot->feeds == FEEDS_VALUES;
}

/* Whether it is a median or a quantile that can lie between two elements. */
static inline bool fcl_interpolates(const fcl_slot *slot)
{
    return fcl_operator_of(slot->op)->takes_method &&
           (slot->method == FOLDCL_METHOD_LINEAR || slot->method == FOLDCL_METHOD_MIDPOINT);
}

/* The type of its values by default, if it takes in `element`. */
foldcl_dtype fcl_default_dtype(const fcl_slot *slot, foldcl_dtype element);

/* How its built-in operator takes complex elements. It is COMPLEX_REFUSED for any others, and for
 * an own operator, which gets them as they are. */
fcl_on_complex fcl_complex_way(const fcl_slot *slot);

/* A kernel has a bit for each part of each slot. */
#define MAX_PARTS 32

/* 2 if it reduces the real and imaginary parts apart, each with a state. Otherwise 1. */
int fcl_slot_parts(const fcl_slot *slot);

/* The type that its file of cl/ops sees, which is never complex. */
foldcl_dtype fcl_slot_type(const fcl_slot *slot);

/* Whether its operator's result is complex, before any map. */
bool fcl_gives_complex(const fcl_slot *slot);

/* Whether its state counts the elements that take part. */
bool fcl_slot_counts(const fcl_slot *slot);

/* The bytes in which a masked own operator counts them, or 0. They leave no padding. */
int fcl_own_count_bytes(const fcl_slot *slot);

/* The file of cl/ops that serves it, and the fields of one part's state. */
const fcl_body *fcl_slot_body(const fcl_slot *slot, int index_bits);
fcl_fields fcl_slot_fields(const fcl_slot *slot, int index_bits);

/* The words that one part takes in a record of a saved state. */
int fcl_part_words(const fcl_slot *slot);

#endif
