/* Checks all of a reduction that is not a shape: operators, code and choices. Pure. */
#ifndef FCL_OPTIONS_H
#define FCL_OPTIONS_H

#include "request/request.h"

/* Starts a request, which has no family yet. Its texts are the caller's. */
foldcl_status fcl_validate_options(const foldcl_reduction *reduction, fcl_request *request,
                                   foldcl_error *error);

/* Refuses a type of element that a slot's operator does not take. */
foldcl_status fcl_check_element(const fcl_slot *slot, foldcl_error *error);

/* All the checks that wait for the types of elements and results, on the slots that have them. */
foldcl_status fcl_validate_elements(fcl_request *request, foldcl_error *error);

#endif
