/* Step 6: binds buffers to a plan and enqueues its launches. */
#ifndef FCL_ENQUEUE_H
#define FCL_ENQUEUE_H

#include "placement.h"
#include "prepared.h"

/* `bindings` is indexed as in placement.h. `submit` may be NULL. */
foldcl_status fcl_enqueue(foldcl_plan *plan, const foldcl_binding *bindings,
                          const foldcl_submit *submit, foldcl_error *error);

#endif
