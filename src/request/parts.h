/* Cuts a request whose outputs need different families into parts, which are run one after another.
 * Each top-k, median and quantile is a part, and all the other outputs together are one, or several
 * if they have more than `most_targets`. Pure. */
#ifndef FCL_PARTS_H
#define FCL_PARTS_H

#include "request/request.h"

/* 1 if its family runs it whole. */
int fcl_part_count(const fcl_request *request);

/* `tensors` gets the number in the whole of each of the part's tensors. */
void fcl_take_part(const fcl_request *whole, int number, fcl_request *part, int *tensors);

/* Makes the depth of a top-k's results the series along its reduced axis. */
void fcl_ranks_as_series(fcl_request *request);

#endif
