/* The argument of a kernel that stages its input, compiled by both the host and the device.
 * read/stage.cl explains the method. Offsets and steps count elements. */
/* Needs: INPUTS. */
#ifndef FOLDCL_STAGE_H
#define FOLDCL_STAGE_H

#ifndef __OPENCL_C_VERSION__
#include "core/arguments.h"
/* The host has room for the most, and passes only those in use. */
#define INPUTS 16
#endif

/* A nest is a few loops, one inside the next. Its turn n lies at the offset
 *   n * step[0] + n / size[0] * step[1] + n / (size[0] * size[1]) * step[2].
 * Each magic is 2^32 divided by one of those divisors, rounded up, or 0 if there is no such loop.
 */
#define NEST_DEPTH 3
typedef struct {
    uint32_t magic[NEST_DEPTH - 1];
} nest_t;

/* Where one input's part of a box lies: in the stage, or in its own buffer if it is not staged. */
typedef struct {
    int64_t box_step; /* to the next workers, in its own buffer */
    int32_t worker_step[NEST_DEPTH], vector_step[NEST_DEPTH];
    int32_t lane_step, component_step;
    uint32_t elements_at, offsets_at; /* in bytes of local memory */
} staged_t;

typedef struct {
    axis_t boxes;         /* along the kept axis that is cut */
    uint64_t cut_workers; /* in those boxes together */
    uint64_t box_count;
    int64_t lane_weight, vector_weight, row_weight; /* what a step adds to the logical index */
    int64_t reach;                 /* from a box's first element to beyond its last piece */
    int64_t row_reach;             /* what each row of the run adds to that, or 0 */
    int64_t from_step[NEST_DEPTH]; /* of the pieces, in the input */
    int32_t to_step[NEST_DEPTH];   /* and in the stage */
    uint32_t pieces, row_pieces;
    nest_t piece_nest, worker_nest, vector_nest;
    uint32_t workers, teams;  /* in a box, and in a group */
    uint32_t rows;            /* of the run, in a box */
    uint32_t rows_log2;       /* those that lanes take at a time, */
    uint32_t vectors_in_rows; /* and the vectors that a worker has there */
    uint32_t offsets;         /* in each input's list of a lane's vectors */
    uint32_t filler;          /* compilers differ on padding */
    staged_t input[INPUTS];
} stage_t;

/* How a lane finds its vectors. */
#define WALK_STEPS 1 /* they lie at equal steps, with the other lanes' between */
#define WALK_LIST 2  /* they cover several axes, so their offsets are listed in local memory */
#define WALK_WORDS 3 /* they are narrow elements that lie end to end, and are read in words */

/* The elements that a block of `most` takes in words, of those that are left. The last two blocks
 * share theirs evenly. */
#define WORDS_TAKEN(left, most)                                                                    \
    ((left) <= (most) ? (left) : (left) < 2 * (most) ? ((left) + 1) / 2 : (most))

#endif
