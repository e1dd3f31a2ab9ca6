/* Turns a histogram's edges into what kernels need to find a value's bin. Every comparison is then
 * between two values of the element's own type, so no device needs f64 to agree with NumPy. */
#ifndef FCL_BINS_EDGES_H
#define FCL_BINS_EDGES_H

#include "family/bins/detail.h"

/* Gives a BINNING_ of arguments.h. */
int fcl_plan_binning(const fcl_request *request, binning_t *binning);

/* A family's `constants`, if the binning reads any: the least value of each bin, and then a
 * search's guide. */
foldcl_status fcl_binning_constants(const fcl_request *request, const fcl_traits *traits,
                                    void **constants, size_t *bytes, foldcl_error *error);

#endif
