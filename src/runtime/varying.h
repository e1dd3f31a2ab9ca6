/* Plans whose shape varies. Such a plan holds two programs: the usual one for its longest shape,
 * and a general one that serves every shape. Each new shape is planned as any other would be. If
 * that leads to the first program, it runs just as a plan of its own would. Otherwise it is planned
 * again, for the second. */
#ifndef FCL_VARYING_H
#define FCL_VARYING_H

#include "request/normalise.h"
#include "runtime/prepared.h"

/* Lets a new plan's shape vary, and builds its general program. */
foldcl_status fcl_let_vary(foldcl_plan *plan, uint64_t row_major, foldcl_error *error);

/* A variant for one shape. It owns nothing. */
typedef struct fcl_sized {
    fcl_variant variant;
    struct {
        int64_t shape[FOLDCL_MAX_RANK];
        uint8_t offsets[FOLDCL_INPUT_LIMIT]; /* as far as they decide alignment */
        bool loose, huge;
    } key;
    fcl_problem problem; /* room to work in */
    fcl_request general;
} fcl_sized;

/* Gives the caller sole use of the variant for a request, which is the plan's resized. The plan
 * keeps the latest that is handed back, since a shape often comes several times. That call takes
 * NULL. */
foldcl_status fcl_take_sized(foldcl_plan *plan, const fcl_request *request,
                             const foldcl_binding *inputs, const fcl_placement *placement,
                             fcl_sized **taken, foldcl_error *error);
void fcl_return_sized(foldcl_plan *plan, fcl_sized *sized);

#endif
