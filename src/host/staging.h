/* Moves a reduction in host memory, or a piece of one, to a device and back. */
#ifndef FCL_STAGING_H
#define FCL_STAGING_H

#include "request/hosted.h"
#include "runtime/enqueue.h"
#include "runtime/pool.h"

/* Start it zeroed but for the first two fields. */
typedef struct {
    foldcl_context *context;
    /* A stream's queue for copies, beside the context's for kernels. A stream
     * keeps its own buffers, and leaves gaps out of them. NULL: use the pool. */
    cl_command_queue transfer;

    fcl_request request; /* as it lies on the device */
    fcl_call call;
    cl_event done; /* of the work on those, which its enqueuer sets */

    fcl_hosted piece;
    fcl_uses uses;
    fcl_loan loans[MAX_TENSORS]; /* inputs, the auxiliary tensor and targets have fixed places */
    int64_t sizes[MAX_TENSORS];
} fcl_stage;

/* Collects the last piece, and then sets `request` and `call` for this one. Its
 * inputs are on the device when this returns. */
foldcl_status fcl_stage_load(fcl_stage *stage, const fcl_hosted *piece, fcl_uses uses,
                             foldcl_error *error);

/* Enqueues the whole reduction of the piece. `scratch` may be NULL. */
foldcl_status fcl_stage_run(fcl_stage *stage, cl_mem scratch, foldcl_error *error);

/* Waits for the piece's work, if there is any, and copies out its results. */
foldcl_status fcl_stage_collect(fcl_stage *stage, foldcl_error *error);

/* After a failure it waits, since the device may still be reading the caller's memory. */
void fcl_stage_close(fcl_stage *stage, bool failed);

#endif
