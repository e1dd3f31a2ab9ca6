/* Turns a histogram's edges into what kernels need to find a value's bin. Every comparison is then
 * between two values of the element's own type, so no device needs f64 to agree with NumPy. */
#ifndef FCL_BINS_EDGES_H
#define FCL_BINS_EDGES_H

#include "family/bins/detail.h"

/* Gives a BINNING_ of arguments.h. */
int fcl_plan_binning(const fcl_request *request, binning_t *binning);

/* A family's `constants`: the least value of each bin, if the binning reads those. */
size_t fcl_least_values(const fcl_request *request, void *out);

#endif
