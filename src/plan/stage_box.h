/* The shape of a box, and how it lies in the stage. cl/read/stage.cl explains the method. */
#ifndef FCL_STAGE_BOX_H
#define FCL_STAGE_BOX_H

#include "plan/planner.h"

/* The first few kept or reduced axes. All but the last are whole. */
typedef struct {
    int rank;
    int64_t size[NEST_DEPTH];
    int64_t step[NEST_DEPTH]; /* the stride in the stage */
    int64_t count;            /* the product of the sizes */
} fcl_box_axes;

typedef struct {
    fcl_box_axes kept, reduced;
    /* The box is copied in stretches of pieces. Loop 0 is a stretch, and the others repeat it. */
    struct {
        int64_t size, from, to;
    } copy[NEST_DEPTH];
    int64_t pieces;
    int64_t stretch;               /* elements from the first of one to its last */
    int64_t elements;              /* that it takes in the stage */
    int64_t reach;                 /* and in the input */
    int64_t row_pieces, row_reach; /* for each row of the run, if that is the outermost loop */
    int aligned_to;                /* elements, at the start of every stretch */
} fcl_stage_box;

/* The largest power of two, up to `most`, that divides x. */
static inline int64_t fcl_divisor_of(int64_t x, int64_t most)
{
    return (x | most) & -(x | most);
}

/* Whether it is one stretch. */
static inline bool fcl_is_flat(const fcl_stage_box *box)
{
    return box->pieces == box->copy[0].size;
}

/* How many boxes of workers there are, and how many tiles each has. */
int64_t fcl_box_count(const fcl_planner *p, const fcl_stage_box *box);
int64_t fcl_tile_count(const fcl_planner *p, const fcl_stage_box *box);

/* The elements in a piece. */
int fcl_piece_elements(const fcl_planner *p);

/* Takes the most whole axes, and part of one more, that make at most `count` together. */
fcl_box_axes fcl_first_axes(const fcl_axis *axes, int rank, int64_t count);

/* Given the sizes, works out the rest. False if the box has too many separate axes. */
bool fcl_lay_out_box(const fcl_planner *p, fcl_stage_box *box);

#endif
