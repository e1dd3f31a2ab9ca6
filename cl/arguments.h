/* Kernel arguments, compiled by both the host and the device. Fields are
 * ordered by size, so that neither compiler pads. Offsets and strides count
 * elements. */
#ifndef FOLDCL_ARGUMENTS_H
#define FOLDCL_ARGUMENTS_H

#ifdef __OPENCL_C_VERSION__
typedef long int64_t;
typedef ulong uint64_t;
typedef uint uint32_t;
typedef ushort uint16_t;
#else
#include <stdint.h>
/* The host has room for the most, and passes only those in use. */
#define INPUTS 4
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

/* Where an input lies. */
typedef struct {
    int64_t base;        /* what the offsets below count from; a multiple of 16 */
    int64_t first, last; /* the lowest and highest offset of the view */
    int64_t origin;      /* the offset at coordinate 0 of every axis */
    int64_t kept_stride[INLINE_AXES], reduced_stride[INLINE_AXES];
    int64_t run_stride, column_stride;
} source_t;

/* A worker makes one output, or one vector of neighbouring outputs. Its input
 * is a set of runs along one reduced axis, and each run is cut into tiles. */
typedef struct {
    axis_t kept[INLINE_AXES];    /* numbers the workers; [0] counts vectors */
    axis_t reduced[INLINE_AXES]; /* numbers a worker's tiles */
    int64_t length;              /* elements per output */
    int64_t run_length, run_weight;
    int64_t first_index; /* the logical index at coordinate 0 */
    int64_t columns;     /* outputs along kept[0] */
    uint64_t workers, tiles;
    uint64_t run_tiles, full_tiles; /* in a run, and those sure to hold only whole units */
    uint16_t kept_rank, reduced_rank;
    uint32_t tile_axis;      /* the reduced axis that counts tiles in a run */
    uint32_t run_lanes_log2; /* work-items that share a tile */
    uint32_t in_order;       /* a work-item meets logical indices in order */
    source_t source[INPUTS];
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
} stage_t;

/* Where a values or indices tensor lies. */
typedef struct {
    int64_t offset;
    int64_t stride[INLINE_AXES];
} target_t;

/* What one launch of top-k reads and writes. Lists of entries lie in scratch
 * as [row][list][width]; from and to are offsets in entries. */
typedef struct {
    uint64_t k;
    uint64_t from, from_lists, from_width;
    uint64_t to, to_width;
    int64_t rank_stride[2]; /* between a target's ranks */
    int64_t first_index;    /* added to the indices in a state's records */
    uint32_t last;          /* write the targets, and no list */
    uint32_t capacity;      /* entries that a team holds in local memory */
    uint32_t span;          /* entries that a work-item merges */
    uint32_t digit_shift, digit_bits;
    uint32_t digit_of_index; /* else of the key */
} lists_t;

/* Segments lie on a path, on which each takes its length plus `weight`. The
 * path is cut into stage.splits equal shares. */
typedef struct {
    int64_t offset, stride; /* in the buffer of offsets */
    int64_t count, weight, share;
    int64_t states_at;            /* in bytes of scratch, which starts with the cuts */
    int64_t rank_stride[TARGETS]; /* between a target's segments */
} segments_t;

/* The records of two states. Those of one output's top-k lie `apart` records apart. */
typedef struct {
    int64_t length[2]; /* elements that each has taken in, per output */
    int64_t k, apart;
} held_t;

/* The radix select of one row, at the start of scratch. */
#define RADIX_BITS 11
#define RADIX_BINS (1 << RADIX_BITS)
typedef struct {
    uint64_t key, key_mask;     /* the digits of the k-th entry, as far as */
    uint64_t order, order_mask; /* they are known */
    uint64_t wanted;            /* of the entries that share those digits */
    uint32_t done, gathered;
    uint32_t low[RADIX_BINS], high[RADIX_BINS]; /* halves of 64-bit counts */
} radix_t;

#endif
