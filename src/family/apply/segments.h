/* The family of an apply to segments. It adds to the plan and the kernels of their reduction. */
#ifndef FCL_APPLY_SEGMENTS_H
#define FCL_APPLY_SEGMENTS_H

#include "request/family.h"

extern const fcl_family fcl_apply_segments;

#endif
