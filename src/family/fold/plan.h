/* Plans a fold: who shares an output, and how work is split. */
#ifndef FCL_FOLD_PLAN_H
#define FCL_FOLD_PLAN_H

#include "plan/planner.h"

typedef struct {
    bool in_jobs;          /* a work-item does neighbouring workers */
    int panel;             /* workers that a CPU core advances together */
    bool panel_takes_runs; /* it advances by whole runs, not by tiles */
    bool first_apart;      /* see take_tiles in cl/family/fold/tiles.cl */
} fcl_fold_detail;
ASSERT_DETAIL_FITS(fcl_fold_detail);

foldcl_status fcl_plan_fold(fcl_planner *p);

#endif
