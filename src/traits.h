/* All that the planner knows of a device, as plain data. */
#ifndef FCL_TRAITS_H
#define FCL_TRAITS_H

#include "base.h"

/* Classes of shapes, which are tuned separately. Each exists for narrow
 * elements (1 or 2 bytes) and for wide ones. */
typedef enum {
    SHAPE_PACKED_ROWS,
    SHAPE_SHORT_ROWS,
    SHAPE_LONG_ROWS,
    SHAPE_SHORT_COLUMNS,
    SHAPE_LONG_COLUMNS,
    SHAPE_TOPK,
    SHAPE_KINDS
} fcl_shape_kind;
#define SHAPE_CLASSES (2 * SHAPE_KINDS)

/* As in foldcl_tuning. */
typedef struct {
    int group_size, unroll, steps, occupancy;
} fcl_aims;

/* Numbered as in cl/exchange.cl. */
typedef enum { SHUFFLE_NONE, SHUFFLE_KHR, SHUFFLE_INTEL } fcl_shuffle;

typedef struct {
    int64_t local_bytes, max_alloc;
    int units;     /* compute units */
    int max_group; /* a power of two */
    int subgroup_width;
    foldcl_exchange exchange; /* the best body */
    fcl_shuffle shuffle;
    int c_version;    /* the OpenCL C version that subgroups need: 120, 200 or 300 */
    int nvidia;       /* the compute capability, if it takes inline PTX */
    bool cpu;         /* work-items are loops on a core, not lanes */
    bool cheap_calls; /* functions that are not inlined build faster, and run as fast */
    bool fp64;
    bool exact_divide;       /* can round f32 division and sqrt correctly */
    int64_t parameter_bytes; /* of one kernel; 0 means the usual least, 1024 */
    bool unoptimised;        /* its compiler must neither optimise nor inline */
    bool fears_padding;      /* it miscompiles structs that have some */
    bool fears_networks;     /* a sorting network crashes its compiler */
    bool small_blocks;       /* large ones take it minutes to compile */
    int most_turns;          /* of all a work-item's loops together, or 0 for any number */
    fcl_aims tuned[SHAPE_CLASSES];
} fcl_traits;

const char *fcl_class_name(int shape_class);

/* The tuned aims of a class, with the built-in ones where there are none. */
fcl_aims fcl_aims_for(const fcl_traits *traits, int shape_class);

#endif
