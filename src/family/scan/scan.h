/* The scan family: the result of every prefix along one axis. */
#ifndef FCL_SCAN_H
#define FCL_SCAN_H

#include "request/family.h"

extern const fcl_family fcl_scan, fcl_scan_segments;

#endif
