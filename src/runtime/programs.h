/* Builds each program once, and keeps it with its kernels. Any thread may use it. */
#ifndef FCL_PROGRAMS_H
#define FCL_PROGRAMS_H

#include "base/os.h"
#include "device/traits.h"
#include "plan/schedule.h"
#include "runtime/driver.h"

typedef struct fcl_programs fcl_programs;

/* Takes over `cache_folder`, which is NULL if the disk cache is off. NULL if memory ran out. */
fcl_programs *fcl_programs_create(const fcl_driver *driver, char *cache_folder);
void fcl_programs_destroy(fcl_programs *programs); /* takes NULL */

/* Sets the fields that are about programs. */
void fcl_programs_count(fcl_programs *programs, foldcl_stats *stats);

/* Builds a program that is not kept, or loads it from the disk cache, for the caller to release. */
foldcl_status fcl_build(fcl_programs *programs, const char *source, const char *options,
                        cl_program *built, foldcl_error *error);

/* The kernel of each launch of a schedule. All are borrowed, and last as long as the programs. */
typedef struct {
    fcl_mutex *mutex; /* to be held from setting a kernel's arguments to enqueueing it */
    cl_kernel of[MAX_LAUNCHES];
    int exceeded; /* the largest group that a kernel allows, if a launch has larger ones; or 0 */
} fcl_kernels;

foldcl_status fcl_kernels_for(fcl_programs *programs, const fcl_request *request,
                              const fcl_schedule *schedule, const fcl_traits *traits,
                              fcl_kernels *kernels, foldcl_error *error);

#endif
