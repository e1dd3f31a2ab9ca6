/* Claims the reductions that have a top-k, a median or a quantile beside other outputs, and hands
 * each part to its family. */
#ifndef FCL_SELECT_SEVERAL_H
#define FCL_SELECT_SEVERAL_H

#include "request/family.h"

extern const fcl_family fcl_several, fcl_several_segments, fcl_several_bins;

#endif
