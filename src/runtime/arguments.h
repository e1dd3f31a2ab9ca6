/* Sets a kernel's arguments, as cl/core/parameters.cl lists them. */
#ifndef FCL_RUNTIME_ARGUMENTS_H
#define FCL_RUNTIME_ARGUMENTS_H

#include "plan/call.h"

/* All that they are made from. */
typedef struct {
    const fcl_request *request;
    const fcl_schedule *schedule;
    const fcl_call *call;
    cl_mem scratch, tickets, table; /* each may be NULL */
    bool loose_targets;             /* as in fcl_placement */
    bool has_ptx;
    cl_mem constants; /* or NULL */
    int64_t turn;     /* of the schedule's loop */
} fcl_arguments;

/* For the schedule's launch of that number. */
cl_int fcl_set_arguments(const fcl_arguments *a, cl_kernel kernel, int number);

/* Replaces only its grid. */
cl_int fcl_set_grid(const fcl_arguments *a, cl_kernel kernel, const grid_t *grid);

#endif
