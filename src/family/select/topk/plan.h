/* Plans top-k. Small k is selected in one read, into a sorted list per split. Large k is found by
 * radix select and sorted in pieces. Lists are then merged. */
#ifndef FCL_TOPK_PLAN_H
#define FCL_TOPK_PLAN_H

#include "family/select/search.h"

#include "family/select/topk/arguments.h"

typedef struct {
    int list; /* entries that a work-item keeps in registers */
    bool radix, network;
    fcl_search_detail search; /* if it has launches, they do all the work */
    /* For each launch. Radix select of 64-bit keys and indices takes 26, and merging 31 more. */
    lists_t lists[MAX_LAUNCHES];
} fcl_topk_detail;
ASSERT_DETAIL_FITS(fcl_topk_detail);

foldcl_status fcl_plan_topk(fcl_planner *p);

#endif
