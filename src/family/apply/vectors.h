/* Fits an apply's vectors to its result as well as its input. */
#ifndef FCL_APPLY_VECTORS_H
#define FCL_APPLY_VECTORS_H

#include "family/apply/detail.h"
#include "plan/outline.h"
#include "plan/planner.h"

/* Both follow fcl_plan_access. The widest vector that is loaded and stored in one piece, if it is
 * aligned; and the widest of those that always is. */
int fcl_widest_vector(const fcl_planner *p);
int fcl_aligned_vector(const fcl_planner *p);

/* Plans the access again, the same way round, with another vector unless one is forced. */
foldcl_status fcl_plan_vector(fcl_planner *p, int vector, fcl_reading reading);

/* Whether the work is a form that leaves a very large group enough registers for its blocks. */
bool fcl_is_lean_form(const fcl_planner *p);

/* Whether a row is not a whole number of the 32 bytes that a GPU loads and stores together. */
bool fcl_straddles_sectors(const fcl_planner *p);

/* Whether some other input has a vector to load for each of the lead's, as a row's weights do. */
bool fcl_has_other_rows(const fcl_planner *p);

/* Whether some input has to be loaded twice over, and shifted. */
bool fcl_any_overreads(const fcl_request *request, const fcl_recipe *recipe);

/* Notes which places have a stride of 0 or 1 along the run, which is then compiled in. */
void fcl_note_strides(const fcl_planner *p, fcl_apply_detail *d);
void fcl_add_strides(const fcl_outline *o, const fcl_apply_detail *d);

#endif
