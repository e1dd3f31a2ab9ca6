/* Asks a device what it can do. */
#ifndef FCL_DEVICE_H
#define FCL_DEVICE_H

#include "device/traits.h"

/* Refuses a device that lacks what every kernel relies on. */
foldcl_status fcl_check_device(cl_device_id device, const foldcl_device_info *info,
                               const fcl_traits *traits, foldcl_error *error);

foldcl_status fcl_device_query(cl_device_id device, foldcl_device_info *info, fcl_traits *traits,
                               foldcl_error *error);

/* Leaves out the code that only NVIDIA's devices run. */
void fcl_make_portable(foldcl_device_info *info, fcl_traits *traits);

#endif
