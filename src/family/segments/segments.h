/* Segments reduces each of many ranges along one axis, whose bounds lie on the device. */
#ifndef FCL_SEGMENTS_SEGMENTS_H
#define FCL_SEGMENTS_SEGMENTS_H

#include "request/family.h"

extern const fcl_family fcl_segments;

#endif
