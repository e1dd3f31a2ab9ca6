/* Defers a fold's inner reduced axes. Where a long reduced axis lies outside them, everything
 * inside that is first reduced as plain columns. A last launch merges the columns of each slice. */
#ifndef FCL_FOLD_DEFERRED_H
#define FCL_FOLD_DEFERRED_H

#include "plan/call.h"
#include "plan/planner.h"

/* The fold of the first launches. */
typedef struct {
    fcl_request request;
    fcl_problem problem;
    int axes; /* the reduced ones that are deferred */
} fcl_deferral;

/* Whether the operators, the device and the size of the input allow any deferral. */
bool fcl_may_defer(const fcl_planner *p);

/* Defers as many axes as leave each column so many bytes for each byte of its state. False if the
 * shape does not allow it. */
bool fcl_choose_deferral(const fcl_planner *p, int bytes_per_state_byte, fcl_deferral *deferral);

/* Both of those, and whether a fold would gain. */
bool fcl_find_deferral(const fcl_planner *p, fcl_deferral *deferral);

/* `columns` has planned the deferral's fold. This adds the launch that merges the states of each
 * slice of `p`, which has a geometry of its own. */
void fcl_finish_deferral(const fcl_planner *p, const fcl_planner *columns, int axes,
                         geometry_t *geometry);
void fcl_bind_deferral(const fcl_binder *b, const geometry_t *geometry);

#endif
