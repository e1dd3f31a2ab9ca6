/* Kernel arguments, compiled by both the host and the device. Fields are
 * ordered by size, so that neither compiler pads. Offsets and strides count
 * elements. */
/* Needs: PARAMETER_COUNT, PLACES, TARGETS. */
#ifndef FOLDCL_ARGUMENTS_H
#define FOLDCL_ARGUMENTS_H

#ifdef __OPENCL_C_VERSION__
typedef long int64_t;
typedef ulong uint64_t;
typedef int int32_t;
typedef uint uint32_t;
typedef ushort uint16_t;
#else
#include <stddef.h>
#include <stdint.h>
/* The host has room for the most, and passes only those in use. */
#define PLACES 20
#define PARAMETER_COUNT 8
#define TARGETS 20
#endif

/* Axes that travel by value. Further ones are read from a table buffer. */
#define INLINE_AXES 2

/* n / size is mul_hi(2 * n, magic) >> shift, for every n below 2^63. */
typedef struct {
    uint64_t size;
    uint64_t magic;
    uint64_t shift;
    int64_t weight; /* what one step adds to the logical index */
} axis_t;

/* A row of the table is an axis_t, and then a stride for each input and each
 * target. The reduced axes' rows follow the kept axes'. */
#define AXIS_WORDS 4

/* Where an input lies, or a target that has the shape of the input. PLACES counts both. */
typedef struct {
    int64_t lowest; /* the view's lowest element, in its buffer; see BASE_OF */
    int64_t last;   /* the offset of its highest */
    int64_t origin; /* the offset at coordinate 0 of every axis */
    int64_t kept_stride[INLINE_AXES], reduced_stride[INLINE_AXES];
    int64_t run_stride, column_stride;
} source_t;

/* What a source's offsets count from, and the offset of its lowest element. They share a field, so
 * that eight inputs fit in the 1,024 bytes of parameters that any device takes. */
#define BASE_OF(source) ((source)->lowest & -16)
#define FIRST_OF(source) ((int32_t)(source)->lowest & 15)

/* An input whose elements are repeated has no use for a column_stride. There it keeps how many
 * times they are, and the upper half of that number's magic, rounded up. */
#define REPEATS_OF(source) ((uint32_t)(source)->column_stride)
#define REPEATS_MAGIC_OF(source) ((uint32_t)((source)->column_stride >> 32))

/* A worker makes one output, or one vector of neighbouring outputs. Its input
 * is a set of runs along one reduced axis, and each run is cut into tiles. */
typedef struct {
    axis_t kept[INLINE_AXES];    /* numbers the workers; [0] counts COLUMNS at a time */
    axis_t reduced[INLINE_AXES]; /* numbers a worker's tiles */
    int64_t length;              /* elements per output */
    int64_t run_length, run_weight;
    int64_t first_index; /* the logical index at coordinate 0 */
    int64_t columns;     /* outputs along kept[0] */
    uint64_t workers, tiles;
    uint64_t run_tiles, full_tiles; /* in a run, and those sure to hold only whole vectors */
    uint16_t kept_rank, reduced_rank;
    uint32_t tile_axis;      /* the reduced axis that counts tiles in a run */
    uint32_t run_lanes_log2; /* work-items that share a tile */
    uint16_t in_order;       /* a work-item meets logical indices in order */
    uint16_t loose_targets;  /* 1 if the buffer of one is not aligned for vectors */
    source_t source[PLACES];
#if PARAMETER_COUNT
    uint64_t parameter[PARAMETER_COUNT];
#endif
} geometry_t;

/* How one launch maps work-items to workers. A team is the work-items of one
 * worker; they lie `across` apart in their group. That is a power of two, except
 * for the tree merge. */
typedef struct {
    uint64_t first_batch, first_split; /* added to the group ids */
    uint64_t splits, tiles_per_split;
    uint32_t rounds; /* workers that a team does one after another */
    uint32_t lanes_log2, across;
    uint32_t subgroup_width; /* of emulated subgroups */
} grid_t;

/* Where a values or indices tensor lies. */
typedef struct {
    int64_t offset;
    int64_t stride[INLINE_AXES];
} target_t;

#ifndef __OPENCL_C_VERSION__
/* What core/parameters.cl takes for one input and one result: six pointers, and these structs. */
#define LEAST_PARAMETER_BYTES                                                                      \
    (6 * sizeof(int64_t) + offsetof(geometry_t, source[1]) + sizeof(grid_t) + sizeof(target_t))
#endif

/* The records of two states. A slice has `per_slice`, which lie `apart` records apart. */
typedef struct {
    int64_t length[2]; /* elements that each has taken in, per output */
    int64_t per_slice, apart;
} held_t;

/* A larger state takes long to compile wherever it is merged, so that is done in few places. */
#define HUGE_STATE_BYTES 512

/* The limbs of an exact sum of elements of so many bytes. See ops/wide.cl. */
#define WIDE_LIMBS(bytes) ((bytes) == 8 ? 67 : 10)

#endif
