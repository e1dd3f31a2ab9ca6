/* Finds out how a device's work-items can pass values to each other, and how many do so. */
#ifndef FCL_SUBGROUPS_H
#define FCL_SUBGROUPS_H

#include "device/query.h"
#include "device/traits.h"

/* The traits' limits and `cpu` must be filled in. `version` is CL_DEVICE_VERSION. */
void fcl_find_subgroups(fcl_query *q, const char *extensions, const char *version,
                        fcl_traits *traits);

/* The work-items in a wavefront, or 0 unless this is a GPU under one of AMD's own drivers. */
int fcl_amd_wavefront(fcl_query *q, const char *extensions);

#endif
