/* What a service needs in order to speak to a device. */
#ifndef FCL_DRIVER_H
#define FCL_DRIVER_H

#include "base/log.h"

/* All borrowed from the context, and constant. */
typedef struct {
    cl_context cl;
    cl_device_id device;
    const foldcl_device_info *info;
    fcl_logger log;
} fcl_driver;

/* An event's execution status, which is negative if it failed. CL_QUEUED if that cannot be read. */
static inline cl_int fcl_progress(cl_event event)
{
    cl_int progress = CL_QUEUED;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress, NULL);
    return progress;
}

#endif
