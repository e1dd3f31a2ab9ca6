/* Writes the caller's OpenCL C into programs. It comes before all of cl/, so
 * that no name of the library's is in its way. Pure. */
#ifndef FCL_CALLER_H
#define FCL_CALLER_H

#include "base/text.h"
#include "device/traits.h"
#include "request/request.h"

/* Defines foldcl_where, foldcl_read_N for the map on read of channel N, foldcl_map_N for the map on
 * write of output N, foldcl_ownN_NAME for each name in its own operator, and foldcl_then. */
void fcl_write_caller(const fcl_request *request, const fcl_traits *traits, fcl_text *text);

/* A slot's map on read, an apply's `then`, a slot's own operator, or that with no padding in
 * structs. */
typedef enum { ABOUT_MAP, ABOUT_THEN, ABOUT_OWN, ABOUT_PACKED_OWN } fcl_topic;

/* What cl/core/probe.cl needs before it, to tell of one of those. */
void fcl_write_probe(const fcl_request *request, int slot, fcl_topic topic,
                     const fcl_traits *traits, fcl_text *text);

#endif
