/* All that the planner knows of a device, as plain data. */
#ifndef FCL_TRAITS_H
#define FCL_TRAITS_H

#include "device/quirks.h"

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

/* Numbered as in cl/team/exchange_subgroups.cl. */
typedef enum { SHUFFLE_NONE, SHUFFLE_KHR, SHUFFLE_INTEL } fcl_shuffle;

typedef struct fcl_traits {
    int64_t local_bytes, max_alloc;
    int compute_units; /* like those of NVIDIA, whatever the driver counts */
    int max_group;     /* a power of two */
    int subgroup_width;
    foldcl_exchange exchange; /* the best body */
    fcl_shuffle shuffle;
    int c_version; /* the OpenCL C version that subgroups need: 120, 200 or 300 */
    int nvidia;    /* the compute capability, if it takes inline PTX */
    bool cpu;      /* work-items take turns on a core */
    bool fp64;
    bool exact_divide;       /* can round f32 division and sqrt correctly */
    int64_t parameter_bytes; /* of one kernel; 0 means the usual least, 1024 */
    bool denormals;          /* keeps those of f32 */
    bool shares_host_memory;
    bool huge_buffers; /* one of the call's is larger than quirks.usual_buffer_bytes */
    fcl_quirks quirks;
    fcl_aims tuned[SHAPE_CLASSES];
} fcl_traits;

const char *fcl_class_name(int shape_class);

#endif
