/* Plans a fold: who shares an output, and how work is split. */
#ifndef FCL_FOLD_PLAN_H
#define FCL_FOLD_PLAN_H

#include "plan/planner.h"

typedef struct {
    int panel;        /* workers that a CPU core advances together */
    bool first_apart; /* see take_tiles in cl/family/fold/fold.cl */
} fcl_fold_detail;
ASSERT_DETAIL_FITS(fcl_fold_detail);

foldcl_status fcl_plan_fold(fcl_planner *p);

#endif
