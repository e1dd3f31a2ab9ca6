/* The context: a device, and the services that calls on it share. Each service owns its state and
 * its lock, and knows nothing of the context. */
#ifndef FCL_CONTEXT_H
#define FCL_CONTEXT_H

#include "base/os.h"
#include "device/traits.h"
#include "runtime/held.h"
#include "runtime/memo.h"
#include "runtime/pool.h"
#include "runtime/programs.h"

struct foldcl_context {
    cl_context cl;
    cl_device_id device;
    cl_command_queue queue;
    foldcl_device_info info;
    fcl_logger log;
    char *tuning_path; /* or NULL */

    fcl_mutex *mutex; /* guards traits.tuned */
    fcl_traits traits;

    fcl_pool *pool;
    fcl_programs *programs;
    fcl_memo *memo;
    fcl_held *held; /* NULL unless the driver needs it */
    struct fcl_recent *recent;
};

/* A copy, since tuning may change them. */
fcl_traits fcl_context_traits(foldcl_context *context);

#endif
