/* The list of families, and the one place where a request is given one. Pure. */
#ifndef FCL_FAMILIES_H
#define FCL_FAMILIES_H

#include "request/request.h"

/* Checks all but the shapes and the results, and chooses the family. The request's texts are the
 * caller's. */
foldcl_status fcl_choose_family(const foldcl_reduction *reduction, fcl_request *request,
                                foldcl_error *error);

/* That, and the rest. See fcl_validate_shapes. */
foldcl_status fcl_validate(const foldcl_reduction *reduction, bool chunk, fcl_request *request,
                           foldcl_error *error);

/* The families in turn, and then NULL. */
const fcl_family *fcl_family_at(size_t number);

#endif
