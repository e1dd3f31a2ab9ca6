/* Defers a fold's inner reduced axes. Where a long reduced axis lies outside them, everything
 * inside that is first reduced as plain columns. A last launch merges the columns of each slice. */
#ifndef FCL_FOLD_DEFERRED_H
#define FCL_FOLD_DEFERRED_H

#include "plan/planner.h"

/* The fold of the first launches. */
typedef struct {
    fcl_request request;
    fcl_problem problem;
    int axes; /* the reduced ones that are deferred */
} fcl_deferral;

/* False if the shape does not allow it, or would not gain. */
bool fcl_find_deferral(const fcl_planner *p, fcl_deferral *deferral);

/* `columns` has planned the deferral's fold. This adds the last launch of the fold of `p`. */
void fcl_finish_deferral(const fcl_planner *p, const fcl_planner *columns, int axes);

#endif
