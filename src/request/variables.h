/* The names that foldcl adds to a caller's expressions, such as i0 and cmul. Pure. */
#ifndef FCL_VARIABLES_H
#define FCL_VARIABLES_H

#include "request/request.h"

/* Whether a parameter or the helpers have the name. It is then the caller's. */
bool fcl_is_callers(const fcl_request *request, const char *name);

/* A bit for each axis whose position a map on read, the mask or `then` names, or a macro of the
 * helpers. */
uint32_t fcl_find_positions(const fcl_request *request);

/* Adds an input for each of those that the request's rank has. Its shape is known, and it has no
 * tensors but its inputs yet. */
foldcl_status fcl_add_positions(fcl_request *request, foldcl_error *error);

#endif
