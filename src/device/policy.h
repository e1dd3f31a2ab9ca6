/* The numbers that tune the kit, for GPUs and for CPUs. policy.c gives the reasons.
 * A family keeps its numbers in two such tables in its folder. */
#ifndef FCL_POLICY_H
#define FCL_POLICY_H

#include "device/traits.h"

/* A number that differs for elements of 4 or 8 bytes, and those of 1 or 2. */
typedef struct {
    int wide, narrow;
} fcl_by_width;

static inline int fcl_for_width(fcl_by_width number, int element_bytes)
{
    return element_bytes < 4 ? number.narrow : number.wide;
}

/* What a table leaves out is a rule that its kind of device does without. */
typedef struct {
    fcl_aims aims[SHAPE_KINDS];

    int load_bytes; /* of the widest vector, which has at most 16 components */
    bool aligns;    /* wide loads must be aligned to be fast */
    struct {        /* loads advance along another axis, if it is `factor` times as long */
        int below, factor;
    } short_run;
    struct { /* short rows, read `vector` to a block and transposed */
        int longest, vector;
    } packed;
    struct {                   /* a vector along the reduced axis */
        bool gathers;          /* also where that is not dense */
        int scalar_below;      /* elements in a run */
        int halved_below;      /* vectors in a run */
        int halved_below_mean; /* elements, where the device cuts runs up */
        int ragged_below;      /* bytes in a run that ends in part of a vector */
        int peeled_from;       /* vectors in a run */
    } along;
    struct {                /* a vector across outputs */
        int gathered_from;  /* columns, where they are not dense; */
        int gathered_below; /* and elements in a run, unless the columns are the inner axis */
        int least_vector;
        int spans_rows_from; /* vectors in a run of short, dense rows */
        fcl_by_width most_state_bytes;
        int one_column_from; /* elements in a run */
        fcl_by_width one_column_state_bytes;
    } across;
    struct { /* changes to the unroll that is aimed for */
        struct {
            int factor, columns_factor;
        } narrow_loads;
        struct {
            int factor, from_elements;
            int64_t from_bytes;
        } long_runs;
        struct {
            int factor, from_elements, slices_per_unit, most_state_bytes;
        } peeled_rows;
        bool single_vector; /* a narrow slice of one vector is not unrolled */
        int halved_up_to;   /* vectors in a slice */
    } unroll;

    int forced_group;      /* the least, when work-items are forced to cooperate */
    bool always_lean;      /* every shape gets the leanest strategy that serves it */
    int items_per_unit;    /* that a compute unit holds, roughly */
    int64_t job_bytes;     /* the least that is worth a job, where cores take jobs */
    int64_t enqueue_bytes; /* the most that one enqueue reads for each compute unit */
    struct {               /* the kernel that merges and finishes states */
        int group_size, rounds;
    } records;
} fcl_policy;

const fcl_policy *fcl_policy_of(const fcl_traits *traits);

/* The tuned aims of a class, with the policy's where there are none. */
fcl_aims fcl_aims_for(const fcl_traits *traits, int shape_class);

#endif
