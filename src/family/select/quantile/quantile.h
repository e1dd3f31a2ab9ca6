/* Medians and quantiles, of slices or of their segments. */
#ifndef FCL_QUANTILE_QUANTILE_H
#define FCL_QUANTILE_QUANTILE_H

#include "plan/outline.h"

extern const fcl_family fcl_quantile, fcl_quantile_segments;

/* Adds position.cl and the writer, after fcl_add_ordinals. */
void fcl_add_quantile_results(const fcl_outline *o);

#endif
