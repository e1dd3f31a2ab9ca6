/* Step 5: builds each program once per context. */
#ifndef FCL_PROGRAMS_H
#define FCL_PROGRAMS_H

#include "context.h"
#include "plan.h"

typedef struct fcl_program {
    struct fcl_program *next;
    char *outline; /* its identity */
    uint64_t hash;
    /* Held while building, and from setting a kernel's arguments to enqueueing it. */
    fcl_mutex *mutex;
    cl_program cl;
    cl_kernel kernels[KERNELS]; /* made on first use */
    int max_group[KERNELS];
} fcl_program;

/* Builds a program, or loads it from the disk cache, for the caller to release. */
foldcl_status fcl_build(foldcl_context *context, const char *source, const char *options,
                        cl_program *built, foldcl_error *error);

/* Gives a program with the kernels of a schedule. It lasts as long as the context. */
foldcl_status fcl_program_get(foldcl_context *context, const fcl_request *request,
                              const fcl_schedule *schedule, const fcl_traits *traits,
                              fcl_program **found, foldcl_error *error);

void fcl_programs_destroy(foldcl_context *context);

#endif
