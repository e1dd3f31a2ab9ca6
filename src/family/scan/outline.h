/* Writes the outline of a scan's program. */
#ifndef FCL_SCAN_OUTLINE_H
#define FCL_SCAN_OUTLINE_H

#include "plan/outline.h"

void fcl_write_scan(const fcl_outline *o);

#endif
