/* Adds a request's operators and writers to an outline, after fcl_add_core. */
#ifndef FCL_SLOTS_H
#define FCL_SLOTS_H

#include "plan/outline.h"

/* The writers of one slot's targets. RESULT and INDEX are the types that they take. */
void fcl_add_writers(const fcl_outline *o, int slot);

/* Every slot's operator with its writers, and all of them together as fold_t. */
void fcl_add_operators(const fcl_outline *o);

/* Defines EACH_RESULT, which lists the full-size targets of outputs with their slots. */
void fcl_define_results(const fcl_outline *o);

/* Brings back the defines of one part of a slot, for a file that uses its operator's functions. */
void fcl_define_part(const fcl_outline *o, int number, bool imaginary);

/* The types of `x` and of the result, in the map of a slot's values. They are both f32, f64, i64 or
 * u64, unless the operator's result or the output is complex. */
typedef struct {
    foldcl_dtype given, made;
} fcl_mapped;
fcl_mapped fcl_mapped_types(const fcl_slot *slot, const fcl_traits *traits);

/* The type in which an apply's `then` reads a slot's values or indices. */
foldcl_dtype fcl_fed_type(const fcl_request *request, int slot, const fcl_traits *traits);

/* The writer of an apply's result, which takes vectors of the type `from`. */
void fcl_add_applied_writer(const fcl_outline *o, foldcl_dtype from);

#endif
