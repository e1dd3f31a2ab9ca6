/* Checks a reduction's bins, and keeps a histogram's edges. Pure. */
#ifndef FCL_REQUEST_BINS_H
#define FCL_REQUEST_BINS_H

#include "request/request.h"

/* The request has its inputs and its outputs' slots. */
foldcl_status fcl_read_bins(const foldcl_reduction *reduction, fcl_request *request,
                            foldcl_error *error);

/* 0 if it has none. */
size_t fcl_edges_bytes(const fcl_request *request);

/* For a request that must outlast its call: points it to a copy of its edges, which the caller
 * frees, or to NULL if it has none. False if memory ran out. */
bool fcl_keep_edges(fcl_request *request, double **copy);

bool fcl_have_same_bins(const fcl_request *a, const fcl_request *b);

#endif
