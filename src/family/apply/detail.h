/* The decisions of an apply's plan that the kit does not know. All are compiled in. */
#ifndef FCL_APPLY_DETAIL_H
#define FCL_APPLY_DETAIL_H

#include "plan/schedule.h"

/* Each has a file in cl/family/apply. */
typedef enum { APPLY_TWICE, APPLY_ONCE, APPLY_TRAY } fcl_apply_method;

typedef struct {
    int inputs;     /* that go through it */
    int read_first; /* inputs that are the same in every round */
    int rounds, rows_apart;
    int at[MAX_INPUTS], results_at, bytes; /* in local memory */
} fcl_apply_tray;

typedef struct {
    fcl_apply_method method;
    bool takes_slices, takes_splits; /* the kernels of twice.cl that it has */
    bool defers;                     /* see deferred.h */
    geometry_t merge_geometry;       /* of the launch before the last, if it does */
    int items;                       /* in a group, or 0 if the kernels take any number */

    /* Where a team holds its slice. Sets of places have a bit for each. */
    int lanes, across;
    bool has_tail, fetches_safely;
    int margin;       /* of a fringe: see cl/family/apply/fringe.cl */
    bool holds_words; /* and not widened elements */
    int kept_rank;    /* or 0 for any */
    int unit_strides, zero_strides, read_late;
    fcl_apply_tray tray;
} fcl_apply_detail;
ASSERT_DETAIL_FITS(fcl_apply_detail);

#endif
