/* Builds programs, and keeps those that are in use or were lately, with their kernels. Any thread
 * may use it. */
#ifndef FCL_PROGRAMS_H
#define FCL_PROGRAMS_H

#include "base/os.h"
#include "device/traits.h"
#include "plan/schedule.h"
#include "runtime/driver.h"

/* Beyond so many, the least recently used that nobody holds are released. One takes up to 1 MiB. */
#define MOST_PROGRAMS 128

typedef struct fcl_programs fcl_programs;

/* Takes over `cache_folder`, which is NULL if the disk cache is off. NULL if memory ran out. */
fcl_programs *fcl_programs_create(const fcl_driver *driver, char *cache_folder, int most);

/* Takes NULL. What kernels still hold goes when they are released. */
void fcl_programs_destroy(fcl_programs *programs);

/* Sets the fields that are about programs. */
void fcl_programs_count(fcl_programs *programs, foldcl_stats *stats);

/* Builds a program that is not kept, or loads it from the disk cache, for the caller to release. */
foldcl_status fcl_build(fcl_programs *programs, const char *source, const char *options,
                        cl_program *built, foldcl_error *error);

/* The kernel of each launch of a schedule. They hold their program until they are released. */
typedef struct {
    fcl_programs *owner;
    struct fcl_program *program; /* NULL if they hold none */
    fcl_mutex *mutex;            /* to be held from setting a kernel's arguments to enqueueing it */
    cl_kernel of[MAX_LAUNCHES];
    int exceeded; /* the largest group that a kernel allows, if a launch has larger ones; or 0 */
} fcl_kernels;

/* Both release what `kernels` held before, so start it zeroed. */
foldcl_status fcl_kernels_for(fcl_programs *programs, const fcl_request *request,
                              const fcl_schedule *schedule, const fcl_traits *traits,
                              fcl_kernels *kernels, foldcl_error *error);
void fcl_release_kernels(fcl_kernels *kernels);

/* Whether a schedule's program is the one that `held` holds. */
foldcl_status fcl_is_program_of(const fcl_kernels *held, const fcl_request *request,
                                const fcl_schedule *schedule, const fcl_traits *traits, bool *is,
                                foldcl_error *error);

/* The kernels of another schedule of that program. They last as long as `held`, and are not
 * released. */
foldcl_status fcl_share_kernels(const fcl_kernels *held, const fcl_schedule *schedule,
                                fcl_kernels *kernels, foldcl_error *error);

/* Every kernel of that program, whether its schedule launches it or not. They last as long too. */
typedef struct {
    int count;
    const char *name[16];
    int max_group; /* that all of them allow */
} fcl_kernel_list;
foldcl_status fcl_list_kernels(const fcl_kernels *held, fcl_kernel_list *list, foldcl_error *error);

#endif
