/* Step 1: checks a reduction and copies it into a request. Pure. */
#ifndef FCL_VALIDATE_H
#define FCL_VALIDATE_H

#include "request.h"

/* A `chunk` may be empty, or shorter than k. The request's texts are the caller's. */
foldcl_status fcl_validate(const foldcl_reduction *reduction, bool chunk, fcl_request *request,
                           foldcl_error *error);

/* The first part of that: everything but the shapes and the results. */
foldcl_status fcl_validate_options(const foldcl_reduction *reduction, fcl_request *request,
                                   foldcl_error *error);

/* The last part, which has to wait until the type of the elements is known. */
foldcl_status fcl_validate_element(fcl_request *request, foldcl_error *error);

/* Whether two results in the same memory, whose offsets lie `bytes` apart, may
 * share an element. Interleaved results of one layout are told apart. */
bool fcl_results_collide(const fcl_request *request, const fcl_view *a, const fcl_view *b,
                         int64_t bytes);

#endif
