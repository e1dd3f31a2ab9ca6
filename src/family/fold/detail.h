/* The decisions of a fold's plan that the kit does not know. */
#ifndef FCL_FOLD_DETAIL_H
#define FCL_FOLD_DETAIL_H

#include "plan/schedule.h"

/* How the kernel goes through its workers. Each has a file in cl/family/fold. In all but the
 * first, a work-item does a job of neighbouring workers. */
typedef enum { FOLD_IN_TEAMS, FOLD_SINGLY, FOLD_COLUMNS, FOLD_PANELS } fcl_fold_walk;

typedef struct {
    fcl_fold_walk walk;
    int panel;                /* workers that a CPU core advances together */
    bool panel_takes_runs;    /* it advances by whole runs, not by tiles */
    bool first_apart;         /* see take_tiles in cl/family/fold/tiles.cl */
    bool defers;              /* see deferred.h */
    geometry_t last_geometry; /* of the last launch, if it does */
} fcl_fold_detail;
ASSERT_DETAIL_FITS(fcl_fold_detail);

#endif
