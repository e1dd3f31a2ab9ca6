/* Plans quantiles of short slices on a GPU, which a work-item sorts in its registers. */
#ifndef FCL_QUANTILE_NETWORK_H
#define FCL_QUANTILE_NETWORK_H

#include "family/select/quantile/detail.h"

bool fcl_suits_network(const fcl_planner *p);
foldcl_status fcl_plan_network(fcl_planner *p, fcl_quantile_detail *detail);
void fcl_add_network(const fcl_outline *o, const fcl_quantile_detail *detail);

#endif
