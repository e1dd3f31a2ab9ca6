/* What the plan of a top-k has decided. */
#ifndef FCL_TOPK_DETAIL_H
#define FCL_TOPK_DETAIL_H

#include "family/select/search.h"

#include "family/select/topk/arguments.h"

typedef struct {
    int list; /* entries that a work-item keeps in registers */
    struct {
        int peaks, judges, ranked; /* as in floor.cl and team.cl */
    } team;
    struct { /* as in shortlist/list.cl and buckets.cl; all 0 for another method */
        int capacity, fetched, buckets, chiefs;
        bool holds;
    } shortlist;
    int merged; /* as in sort.cl */
    bool radix, network;
    bool twins;    /* two work-items share each row, and sort it by networks */
    bool compares; /* it sifts, and compares all pairs of what is left */
    bool sieves;
    bool light;               /* an entry is one word */
    fcl_search_detail search; /* if it has launches, they do all the work */
    /* For each launch. Radix select of 64-bit keys and indices takes 30, and merging 31 more. */
    lists_t lists[MAX_LAUNCHES];
} fcl_topk_detail;
ASSERT_DETAIL_FITS(fcl_topk_detail);

#endif
