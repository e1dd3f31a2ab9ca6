/* Plan objects: a request with its schedules and programs. */
#ifndef FCL_PREPARED_H
#define FCL_PREPARED_H

#include "runtime/context.h"
#include "runtime/placement.h"

#include <stdatomic.h>

/* A schedule that is ready to enqueue. */
typedef struct {
    fcl_schedule schedule;
    fcl_kernels kernels;
    cl_mem table;      /* NULL if the schedule has none, or it is to be written with each enqueue */
    fcl_traits traits; /* that it was planned for */
} fcl_variant;

/* Which loads are possible depends on where the inputs start. */
typedef enum { START_ALIGNED, START_ANY_OFFSET, START_ANY_ADDRESS, STARTS } fcl_start;

struct foldcl_plan {
    foldcl_context *context;
    atomic_int references;
    fcl_traits traits;
    int alignment[MAX_INPUTS];  /* that START_ALIGNED needs, as in fcl_schedule */
    int64_t origin[MAX_INPUTS]; /* as in source_t */
    foldcl_scalar parameters[FOLDCL_MAX_PARAMETERS]; /* for bindings that give none */
    size_t scratch_size;                             /* for any start */
    fcl_start typical; /* built when the plan is made; the others on first use */
    _Atomic(fcl_variant *) variants[2][STARTS]; /* the second row is for huge buffers */
    /* If its shape varies, which varying.h explains; else NULL. The first is a plan that it owns,
     * and the second one allocation. */
    foldcl_plan *general;
    _Atomic(struct fcl_sized *) latest;
    uint64_t row_major; /* as fcl_resize takes it */
    /* If its request has parts, it owns a plan for each, and has no variants. See parts.h. */
    foldcl_plan *parts[FOLDCL_MAX_RESULTS];
    int part_count;
    double *edges;    /* the request's, or NULL */
    cl_mem constants; /* its family's, or NULL */
    fcl_request request;
};

/* Whether a call's buffers need a program of their own. */
bool fcl_has_huge_buffers(const foldcl_plan *plan, const fcl_placement *placement);

/* The variant for inputs at the offsets of `inputs`, built if need be. */
foldcl_status fcl_plan_variant(foldcl_plan *plan, const foldcl_binding *inputs,
                               const fcl_placement *placement, const fcl_variant **variant,
                               foldcl_error *error);

/* The one that was built with the plan. */
const fcl_variant *fcl_typical_variant(const foldcl_plan *plan);

/* Makes a plan with one reference, and nothing else. NULL if memory ran out. */
foldcl_plan *fcl_new_plan(foldcl_context *context, const fcl_request *request);

/* Makes a plan with one reference, and builds the variant for those inputs. */
foldcl_status fcl_prepare(foldcl_context *context, const fcl_request *request,
                          const foldcl_binding *inputs, foldcl_plan **created, foldcl_error *error);

/* Drops a reference. Takes NULL. */
void fcl_release(foldcl_plan *plan);

#endif
