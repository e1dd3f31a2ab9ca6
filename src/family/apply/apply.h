/* The family that reduces, and then writes a result for each element. */
#ifndef FCL_APPLY_H
#define FCL_APPLY_H

#include "request/family.h"

extern const fcl_family fcl_apply;

#endif
