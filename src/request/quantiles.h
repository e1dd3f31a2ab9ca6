/* Checks the options of medians and quantiles. Pure. */
#ifndef FCL_QUANTILES_H
#define FCL_QUANTILES_H

#include "request/request.h"

/* For any output, once its slot has its operator. It adds the output's q to the request's. */
foldcl_status fcl_read_quantiles(const foldcl_output *output, int number, fcl_request *request,
                                 foldcl_error *error);

#endif
