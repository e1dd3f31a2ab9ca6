/* Medians and quantiles by label, or in the bins of a histogram. */
#ifndef FCL_BINS_RANKS_H
#define FCL_BINS_RANKS_H

#include "request/family.h"

extern const fcl_family fcl_ranks_in_bins;

#endif
