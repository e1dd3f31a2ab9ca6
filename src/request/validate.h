/* Checks a reduction's shapes and results, and copies them into a request. Pure. */
#ifndef FCL_VALIDATE_H
#define FCL_VALIDATE_H

#include "request/request.h"

/* The request has its options and its family. A `chunk` is part of a state's input, so it may be
 * too short to have results. */
foldcl_status fcl_validate_shapes(const foldcl_reduction *reduction, bool chunk,
                                  fcl_request *request, foldcl_error *error);

/* It must be one of the reduction's, or FOLDCL_APPLY_RESULT if there is an apply. */
foldcl_status fcl_check_output_number(const foldcl_reduction *reduction, int output,
                                      foldcl_error *error);

/* For such a request, as foldcl_output_shape. */
foldcl_status fcl_output_shape(const foldcl_reduction *reduction, fcl_request *request, int output,
                               bool keep_axes, int *rank, int64_t *shape, foldcl_error *error);

/* Adds a family's auxiliary tensor. The family checks its type and rank, and sets the view's
 * strides from `strides`, which are filled for the tensor's axes. */
foldcl_status fcl_read_aux(const foldcl_reduction *reduction, const fcl_aux *aux,
                           fcl_request *request, int64_t *strides, foldcl_error *error);

#endif
