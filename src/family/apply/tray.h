/* Plans the trays in local memory, through which short or odd rows are read once. */
#ifndef FCL_APPLY_TRAY_H
#define FCL_APPLY_TRAY_H

#include "family/apply/detail.h"
#include "family/apply/policy.h"
#include "plan/outline.h"
#include "plan/planner.h"

/* Whether rows that allow such a vector can go through a tray, and would be slow without. */
bool fcl_wants_tray(const fcl_planner *p, const fcl_apply_policy *policy, int vector);

/* The most that a lane should take from a tray in one round. */
int fcl_tray_elements(const fcl_planner *p, const fcl_apply_policy *policy);

/* Fills in d->tray, for a block that has been sized. False if there can be none. */
bool fcl_lay_out_trays(fcl_planner *p, const fcl_apply_policy *policy, const fcl_team *team,
                       fcl_apply_detail *d);

void fcl_add_tray(const fcl_outline *o, const fcl_apply_detail *d);

#endif
