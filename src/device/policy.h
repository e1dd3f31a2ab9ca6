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

/* For input that is copied to local memory, and read from there. */
typedef struct {
    int items, loads; /* in a group, and of each */
    int from_boxes;   /* of input, for each compute unit */
    int gap_bytes;    /* the longest that is copied along with the elements */
    struct {          /* elements in a block: */
        fcl_by_width most;
        int in_words; /* the most, if they are read so; half that for a state above */
        int light_state_bytes;
        int least_in_words;              /* unless the block holds a slice */
        int whole_vectors, whole_narrow; /* the most in a slice that has a block of its own size */
    } block;
    double half_group_gain; /* that a group of half the size must promise */
    /* Of a compute unit. The last is for each subgroup in a box, however empty that is. */
    double bytes_per_cycle, instructions_per_cycle, least_cycles;
} fcl_stage_policy;

/* What a table leaves out is a rule that its kind of device does without. */
typedef struct {
    fcl_aims aims[SHAPE_KINDS];

    int load_bytes;     /* of the widest vector, which has at most 16 components */
    bool short_offsets; /* they take 32 bits where that is enough */
    bool aligns;        /* wide loads must be aligned to be fast */
    struct {            /* loads advance along another axis, if it is `factor` times as long */
        int below, factor;
    } short_run;
    struct { /* short rows, read `vector` to a block and transposed */
        int longest, vector;
        int result_bytes; /* up to which a vector is doubled, for bytes */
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
        bool halves_idle; /* where a few columns would leave the last vector half empty */
        bool spans_many_runs;
        int spans_rows_from; /* vectors in a run of short, dense rows */
        fcl_by_width most_state_bytes;
        int one_column_from; /* elements in a run */
        fcl_by_width one_column_state_bytes;
        int whole_up_to;       /* elements in a slice that is one block, */
        int whole_of_two_axes; /* or if it has two axes */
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
        struct { /* for a state of at least so many bytes, */
            int factor, from_bytes;
        } large_states[2];
        int large_states_from; /* in a run of so many elements */
        bool single_vector;    /* a narrow slice of one vector is not unrolled */
        int halved_up_to;      /* vectors in a slice */
    } unroll;

    struct {            /* short inner axes, where each component has a row or a group to itself */
        int most_bytes; /* in a row, */
        int most_light_bytes, light_state_bytes; /* or of integers, or for so small a state */
        int from_columns;                        /* fewer are grouped, or span rows */
        fcl_by_width vector;
        int most_state_bytes;
        int unroll, whole_up_to;
        int packs_up_to; /* elements in a row inside the run, where there are enough columns */
        int most_grouped, grouped_below; /* columns, and elements in a slice */
        int grouped_unroll;
    } transposed;
    fcl_stage_policy stage;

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
