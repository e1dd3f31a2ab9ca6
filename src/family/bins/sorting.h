/* Plans the method that sorts runs of elements by their cells, in turns that bound its scratch. */
#ifndef FCL_BINS_SORTING_H
#define FCL_BINS_SORTING_H

#include "family/bins/common.h"

/* The input is read singly. */
void fcl_plan_sorting(fcl_binner *b);
void fcl_add_sorting(const fcl_outline *o);

#endif
