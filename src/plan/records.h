/* The parts of a descriptor that all families of records share. See cl/core/records.cl. */
#ifndef FCL_RECORDS_H
#define FCL_RECORDS_H

#include "plan/call.h"
#include "plan/planner.h"

foldcl_status fcl_plan_records(fcl_planner *p);
size_t fcl_records_argument_size(const fcl_request *request);
void fcl_bind_records(const fcl_binder *binder);

#endif
