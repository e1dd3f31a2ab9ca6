/* Medians and quantiles, of slices or of their segments. */
#ifndef FCL_QUANTILE_QUANTILE_H
#define FCL_QUANTILE_QUANTILE_H

#include "request/family.h"

extern const fcl_family fcl_quantile, fcl_quantile_segments;

#endif
