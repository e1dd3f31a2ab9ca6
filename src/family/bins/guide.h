/* A guide shortens the search among unequal edges. It cuts the values into zones, which a
 * kernel finds by arithmetic, and gives the lowest bin that each can reach. See binning.cl. */
#ifndef FCL_BINS_GUIDE_H
#define FCL_BINS_GUIDE_H

#include "family/bins/detail.h"

/* Where the bins up to the last start, for values that are measured from `origin`. */
typedef struct {
    const fcl_request *request;
    double (*edge_at)(const fcl_request *request, int64_t i);
    int64_t last;
    double origin;
} fcl_edges;

/* It has more than about 2^cheap_bits zones only for very many bins. It has just one if the
 * origin is NaN, or if the edges suit no guide. */
guide_t fcl_plan_guide(const fcl_edges *edges, int cheap_bits);

/* Writes the first bin of each zone, or a lower one if a search from there could pass so many
 * `values`. */
void fcl_write_guide(const fcl_edges *edges, const guide_t *guide, int64_t values, uint32_t *bins);

#endif
