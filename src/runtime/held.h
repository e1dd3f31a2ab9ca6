/* Holds the event of every command until it has completed, for a driver with the quirk
 * `frees_failed_events`. Any thread may use it. */
#ifndef FCL_HELD_H
#define FCL_HELD_H

#include "base/base.h"

typedef struct fcl_held fcl_held;

fcl_held *fcl_held_create(void);       /* NULL if memory ran out */
void fcl_held_destroy(fcl_held *held); /* takes NULL */

/* Takes a reference of its own. */
foldcl_status fcl_hold(fcl_held *held, cl_event event, foldcl_error *error);

#endif
