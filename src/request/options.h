/* Checks all of a reduction that is not a shape: operators, code and choices. Pure. */
#ifndef FCL_OPTIONS_H
#define FCL_OPTIONS_H

#include "request/request.h"

/* Starts a request, which has no family yet. Its texts are the caller's. */
foldcl_status fcl_validate_options(const foldcl_reduction *reduction, fcl_request *request,
                                   foldcl_error *error);

/* The checks that have to wait until the type of the elements is known. */
foldcl_status fcl_validate_element(fcl_request *request, foldcl_error *error);

#endif
