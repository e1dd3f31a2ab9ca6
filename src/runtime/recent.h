/* The plans of the latest calls that came without one. Any thread may use it. */
#ifndef FCL_RECENT_H
#define FCL_RECENT_H

#include "runtime/prepared.h"

typedef struct fcl_recent fcl_recent;

fcl_recent *fcl_recent_create(void);         /* NULL if memory ran out */
void fcl_recent_destroy(fcl_recent *recent); /* takes NULL */
void fcl_recent_clear(fcl_recent *recent);

/* A reference to the plan of an equal request, for the caller to release; or NULL. */
foldcl_plan *fcl_recent_find(fcl_recent *recent, const fcl_request *request);

/* Takes a further reference, and drops the plan that was used longest ago. */
void fcl_recent_add(fcl_recent *recent, foldcl_plan *plan);

#endif
