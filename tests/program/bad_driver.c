/* Preloaded by test_selftest.py. The second program that is built is refused, or if
 * $BAD_DRIVER_DOES is "crash", the process is killed there. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
#define _GNU_SOURCE
#include <foldcl/foldcl.h>

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void (*pfn_notify)(cl_program, void *), void *user_data)
{
    static int builds;
    const char *does = getenv("BAD_DRIVER_DOES");
    if (++builds == 2 && does && strcmp(does, "crash") == 0)
        raise(SIGKILL);
    __typeof__(clBuildProgram) *real = dlsym(RTLD_NEXT, "clBuildProgram");
    return builds == 2 ? CL_BUILD_PROGRAM_FAILURE
                       : real(program, num_devices, device_list, options, pfn_notify, user_data);
}
