/* Joins axes that only a broadcast input keeps apart. Pure.
 *
 * The pixels and channels of an image lie end to end, but are two axes if there is a weight for
 * each channel. Once the weight is taken as repeated for each pixel, they are one long axis. */
#ifndef FCL_JOIN_H
#define FCL_JOIN_H

#include "request/normalise.h"

/* Takes as repeated each input that is broadcast along the lead's dense axis, and dense along the
 * next. Reduced axes that then continue each other are merged. False if there is no such input. */
bool fcl_join_axes(const fcl_request *request, const fcl_problem *problem, fcl_problem *joined);

#endif
