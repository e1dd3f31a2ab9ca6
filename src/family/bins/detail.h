/* The decisions of a plan with bins, beyond the kit's. */
#ifndef FCL_BINS_DETAIL_H
#define FCL_BINS_DETAIL_H

#include "plan/planner.h"

#include "family/bins/arguments.h"

typedef enum { BY_COUNTERS, BY_BYTES, BY_TABLES, BY_SORTING, BY_RANKS } fcl_bins_method;

/* The files of cl/family/bins/tables that take a block whose elements have several bins. */
typedef enum { SCATTER_AT_ONCE, SCATTER_WAITING, SCATTER_COPIES } fcl_scatter;

typedef struct {
    fcl_bins_method method;
    int binning;       /* a BINNING_ of arguments.h */
    fcl_team team;     /* that reads the input */
    int64_t splits;    /* and how many of those share a slice */
    bool is_cached;    /* counters have tags in local memory */
    bool is_compact;   /* and fewer words there */
    bool gathers_runs; /* before it adds them to counters */
    bool far_at_once;  /* and does not leave those with no entry to the end of a block */
    /* A slice's cells are neighbours. Otherwise a CPU reads slices in panels. */
    bool bins_are_inner;
    bool has_local_tables, rolls_elements;
    fcl_scatter scatter;       /* BY_TABLES */
    int copies;                /* of each state, for SCATTER_COPIES */
    int channels, byte_copies; /* BY_BYTES */
    int64_t all_jobs;          /* BY_SORTING: the tiles of all turns */
    bins_t common;             /* to the arguments of all launches */
    /* Each launch's `step`, which the number of the turn is added to if the launch is a pass. */
    struct {
        uint32_t step;
        bool is_pass;
    } notes[MAX_LAUNCHES];
} fcl_bins_detail;
ASSERT_DETAIL_FITS(fcl_bins_detail);

#endif
