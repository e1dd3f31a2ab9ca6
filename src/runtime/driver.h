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

#endif
