/* Pays beforehand for what a plan's first enqueue would: pooled memory, and the compiling that some
 * drivers leave until a kernel runs. */
#ifndef FCL_WARM_H
#define FCL_WARM_H

#include "runtime/prepared.h"

/* Leaves in the pool what the plan will borrow for a queue. */
foldcl_status fcl_stock_pool(const foldcl_plan *plan, cl_command_queue queue, foldcl_error *error);

/* That, and an idle launch of each kernel that the plan may use, which it waits for.
 * cl/core/parameters.cl says what makes a launch idle. */
foldcl_status fcl_warm(const foldcl_plan *plan, cl_command_queue queue, foldcl_error *error);

#endif
