/* Plans quantiles on a CPU, of spans whose copies fit its cache. */
#ifndef FCL_QUANTILE_BISECT_H
#define FCL_QUANTILE_BISECT_H

#include "family/select/quantile/detail.h"

/* Leaves the schedule without launches if the copies would not fit. */
foldcl_status fcl_plan_bisecting(fcl_planner *p, fcl_quantile_detail *detail);

#endif
