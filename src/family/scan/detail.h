/* The scan family's decisions. */
#ifndef FCL_SCAN_DETAIL_H
#define FCL_SCAN_DETAIL_H

#include "plan/planner.h"

#include "family/scan/arguments.h"

/* Each has its file in cl/family/scan. The first two are for CPUs. */
typedef enum { SCAN_PANELS, SCAN_STRIPS, SCAN_WALK, SCAN_TILES } fcl_scan_method;

/* What is compiled in. */
typedef struct {
    fcl_scan_method method;
    int items;     /* in a group */
    int depth;     /* rows that a work-item takes before it settles */
    int ahead;     /* rows that a work-item loads at once, where it reads global memory itself */
    int workers;   /* that a work-item takes together, in a walk or a panel */
    int kept_rank; /* if that is 1 or 2, and worth a program; or 0 */
    int across;    /* columns in a strip */
    int planes;    /* words in each place of a tray */
    /* In every tensor, from one element of a tile or one row of a panel to the next; or 0. */
    int step;
    bool in_step;             /* the work-items of a walk store each row together */
    bool rolled;              /* loops over rows stay loops */
    bool one_column, chained; /* of tiles */
    bool is_short;            /* a slice has just `depth` rows, on a CPU */
    bool collects_lines;      /* of results, so that they can bypass a CPU's cache */
} fcl_scan_program;

typedef struct {
    fcl_scan_program program;
    scan_t argument;
} fcl_scan_detail;
ASSERT_DETAIL_FITS(fcl_scan_detail);

static inline fcl_scan_detail *fcl_scan_detail_of(const fcl_planner *p)
{
    return DETAIL_OF(fcl_scan_detail, p->schedule);
}

#endif
