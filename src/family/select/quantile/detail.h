/* What the plan of a quantile has decided. */
#ifndef FCL_QUANTILE_DETAIL_H
#define FCL_QUANTILE_DETAIL_H

#include "family/select/search.h"

typedef enum { BY_TEAMS, BY_NETWORK, BY_BISECTING, BY_PASSES } fcl_quantile_way;

typedef struct {
    fcl_search_detail search;
    fcl_quantile_way way;
    int network;  /* its places */
    int brackets; /* 0 if the passes have no sample */
    bool sifts;   /* it keeps candidates, and does not count each value in the brackets */
    bool steers;  /* as in steer.cl, in place of brackets */
    bool tray;
} fcl_quantile_detail;
ASSERT_DETAIL_FITS(fcl_quantile_detail);

#endif
