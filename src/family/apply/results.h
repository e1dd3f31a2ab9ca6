/* Adds to an outline what makes an apply's results: a named form, or the caller's `then`. */
#ifndef FCL_APPLY_RESULTS_H
#define FCL_APPLY_RESULTS_H

#include "family/apply/detail.h"
#include "plan/outline.h"

/* It adds the kit first, and ends with cl/family/apply/put.cl. */
void fcl_add_results(const fcl_outline *o, const fcl_apply_detail *d);

#endif
