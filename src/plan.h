/* Step 3: turns a problem, a device's traits and the caller's choices into a
 * list of launches. Pure: it calls no OpenCL. */
#ifndef FCL_PLAN_H
#define FCL_PLAN_H

#include "arguments.h"
#include "normalise.h"
#include "traits.h"

/* Numbered as in cl/input.cl. */
typedef enum { LOAD_GATHER, LOAD_SPLAT, LOAD_LOOSE, LOAD_ALIGNED, LOAD_SHIFTED } fcl_load;

typedef enum {
    KERNEL_FOLD,
    KERNEL_MERGE_SPLITS,
    KERNEL_SELECT_VALUES,
    KERNEL_SELECT_ENTRIES,
    KERNEL_MERGE_LISTS,
    KERNEL_RADIX_START,
    KERNEL_RADIX_COUNT,
    KERNEL_RADIX_CHOOSE,
    KERNEL_RADIX_GATHER,
    KERNEL_FIND_CUTS,
    KERNEL_FOLD_SEGMENTS,
    KERNEL_MERGE_SEGMENTS,
    KERNEL_RECORDS,
    KERNELS
} fcl_kernel;

const char *fcl_kernel_name(fcl_kernel kernel);

/* The decisions that are compiled in. cl/types.cl explains the first four. */
typedef struct {
    int vector, columns, rows, width;
    int unroll;
    fcl_load load[FOLDCL_MAX_INPUTS];
    int lead;
    int panel; /* workers that a CPU core advances together */
    int index_bits, offset_bits;
    int state_bytes;
    int list; /* top-k: entries that a work-item keeps in registers */
    foldcl_strategy strategy;
    foldcl_merge merge;
    foldcl_exchange exchange;
    bool peels;       /* runs are cut where the lead input is aligned */
    bool ragged;      /* the last vector has idle columns, which the caller's code must not see */
    bool first_apart; /* see take_tiles in cl/fold.cl */
    bool packed;      /* a block is `vector` whole rows of `unroll` elements */
    bool one_run;     /* one reduced axis is left */
    bool backward;    /* indices fall along a run */
    bool padded;      /* the state has fields of both 32 and 64 bits */
    bool radix, network;
} fcl_recipe;

typedef struct {
    fcl_kernel kernel;
    int group_size;
    int64_t batches, splits;             /* groups in each dimension */
    int64_t slice_batches, slice_splits; /* the most in one enqueue */
    int64_t local_bytes;
    stage_t stage;
    lists_t lists;
} fcl_launch;

/* Radix select of 64-bit keys and indices takes 26, and merging 31 more. */
#define MAX_LAUNCHES 64
/* See cl/splits.cl. */
#define TICKETS 1024
#define MAX_TABLE_WORDS                                                                            \
    ((FOLDCL_MAX_RANK + 2) * (AXIS_WORDS + FOLDCL_MAX_INPUTS + FOLDCL_MAX_RESULTS))

typedef struct {
    fcl_recipe recipe;
    geometry_t geometry;                  /* offsets are relative to the tensors' own */
    target_t targets[FOLDCL_MAX_RESULTS]; /* here too */
    int64_t table[MAX_TABLE_WORDS];
    int table_words; /* 0 if all axes are inline */
    /* The elements that each input's origin must be a multiple of; 0 if any address will do. */
    int alignment[FOLDCL_MAX_INPUTS];
    segments_t segments;
    int64_t scratch_bytes;
    bool merges_at_once; /* given tickets, the first of two launches does the work of both */
    foldcl_choices chosen;
    int shape_class;
    const char *why_layout, *why_strategy, *why_splits;
    int launch_count; /* 0 if there is no output */
    fcl_launch launches[MAX_LAUNCHES];
} fcl_schedule;

/* `alignment` is the largest power of two up to 16 that divides every input's
 * origin, or 0 if a buffer itself is not aligned for wide loads. */
foldcl_status fcl_plan(const fcl_request *request, const fcl_problem *problem,
                       const fcl_traits *traits, int alignment, fcl_schedule *schedule,
                       foldcl_error *error);

/* Refuses the types that the device lacks. */
foldcl_status fcl_check_types(const fcl_request *request, const fcl_traits *traits,
                              foldcl_error *error);

/* The bits of a slot's floating-point arithmetic. */
int fcl_real_bits(const fcl_request *request, const fcl_slot *slot, const fcl_traits *traits);

/* The bytes of the kernel parameters whose size depends on the request. */
size_t fcl_geometry_size(const fcl_request *request);
size_t fcl_segments_size(const fcl_request *request);

#endif
