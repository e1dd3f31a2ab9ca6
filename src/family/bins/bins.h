/* Bins reduces by label, and makes histograms: each element goes to one of its slice's bins. */
#ifndef FCL_BINS_BINS_H
#define FCL_BINS_BINS_H

#include "request/family.h"

extern const fcl_family fcl_bins;

/* The `check_shape` of any family with bins. */
foldcl_status fcl_check_bins(const foldcl_reduction *reduction, bool chunk,
                             struct fcl_request *request, foldcl_error *error);
int fcl_most_targets_in_bins(const struct fcl_request *request, size_t parameter_budget);

#endif
