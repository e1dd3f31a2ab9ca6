/* A guide shortens the search among unequal edges. It cuts the values into stretches, which a
 * kernel finds by arithmetic, and gives the lowest bin that each can reach. See binning.cl. */
#ifndef FCL_BINS_GUIDE_H
#define FCL_BINS_GUIDE_H

#include "family/bins/detail.h"

/* Where the bins start, for values that are measured from `origin`. */
typedef struct {
    const fcl_request *request;
    double (*edge_at)(const fcl_request *request, int64_t i);
    double origin;
} fcl_edges;

/* Sets the guide's numbers and the search's first step, given the last bin. If the origin is NaN,
 * or the edges suit no guide, there is one stretch. It gets more than about 2^cheap_bits only for
 * very many bins. */
void fcl_plan_guide(const fcl_edges *edges, int cheap_bits, binning_t *b);

/* Writes a word for each stretch. */
void fcl_write_guide(const fcl_edges *edges, const binning_t *b, uint32_t *guide);

#endif
