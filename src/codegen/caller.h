/* Writes the caller's OpenCL C into programs. It comes before all of cl/, so
 * that no name of the library's is in its way. Pure. */
#ifndef FCL_CALLER_H
#define FCL_CALLER_H

#include "base/text.h"
#include "device/traits.h"
#include "request/request.h"

/* Defines foldcl_where, foldcl_read_N for the map on read of channel N, foldcl_map_N for the map on
 * write of output N, and foldcl_ownN_NAME for each name in its own operator. */
void fcl_write_caller(const fcl_request *request, const fcl_traits *traits, fcl_text *text);

/* What cl/core/probe.cl needs before it, to tell of a slot's own operator or of its map on read. */
void fcl_write_probe(const fcl_request *request, int slot, bool of_own, const fcl_traits *traits,
                     fcl_text *text);

#endif
