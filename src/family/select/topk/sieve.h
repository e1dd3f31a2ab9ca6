/* Plans top-k on a CPU, of rows that fit its cache. */
#ifndef FCL_TOPK_SIEVE_H
#define FCL_TOPK_SIEVE_H

#include "family/select/search.h"

bool fcl_should_sieve(const fcl_planner *p);
foldcl_status fcl_plan_sieve(fcl_planner *p);

/* Adds its files to an outline that has top-k's writers. */
void fcl_add_sieve(const fcl_outline *o);

#endif
