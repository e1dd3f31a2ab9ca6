/* Plans quantiles of slices that many groups share, or that are streamed. */
#ifndef FCL_QUANTILE_PASSES_H
#define FCL_QUANTILE_PASSES_H

#include "family/select/quantile/detail.h"

/* What the least ledger of one q takes: its digits have 4 bits. */
#define LEAST_LEDGER_BYTES 656

/* Both come after fcl_plan_hands. */
bool fcl_suits_passes(const fcl_planner *p);
foldcl_status fcl_plan_passes(fcl_planner *p, fcl_quantile_detail *detail);

void fcl_add_passes(const fcl_outline *o, const fcl_quantile_detail *detail);

/* As the descriptor's `passes`. */
fcl_passes fcl_streamed_passes(const fcl_request *slices, const fcl_traits *traits);

#endif
