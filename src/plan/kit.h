/* Adds the kit's core, readers and teams to an outline. slots.h adds the rest. */
#ifndef FCL_KIT_H
#define FCL_KIT_H

#include "plan/outline.h"

/* Types, geometry, teams' numbering and, unless the inputs are records, their readers. */
void fcl_add_core(const fcl_outline *o);

/* Names the arrays of a block that hold a slot's elements, and describes the type in which they are
 * seen. After fcl_add_core, that is done for the first slot. */
void fcl_define_values(const fcl_outline *o, int slot, foldcl_dtype type);

/* Defines a list of the arrays in which a block holds the elements of the first few slots, as
 * fcl_define_values names them. */
void fcl_define_arrays(const fcl_outline *o, const char *name, int slots);

/* The merging of a team's fold_t. It comes after fcl_add_operators. */
void fcl_add_merging(const fcl_outline *o);

/* Whether operators can work on the first input as it was loaded. */
bool fcl_has_words(const fcl_request *request, const fcl_recipe *recipe);

#endif
