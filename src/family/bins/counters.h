/* Plans the method that takes elements into integer counters, by atomics. */
#ifndef FCL_BINS_COUNTERS_H
#define FCL_BINS_COUNTERS_H

#include "family/bins/common.h"
#include "family/bins/layout.h"

foldcl_status fcl_plan_counters(fcl_binner *b, fcl_counters *counters);
void fcl_add_counting(const fcl_outline *o);

/* Gives a group a cache of up to so many entries, and splits slices so that it takes about so many
 * `elements` through that. For 0, they are as many as should fit if the labels are those of
 * objects. */
foldcl_status fcl_plan_cache(fcl_binner *b, const fcl_counters *counters, int entries,
                             int elements);

/* Appends count_elements, as the pass `first` and any after it. */
void fcl_add_counting_pass(fcl_binner *b, const fcl_counters *counters, int first);

/* Adds that kernel, after its taker. */
void fcl_add_counting_kernel(const fcl_outline *o);

#endif
