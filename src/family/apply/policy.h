/* The numbers that tune an apply. policy.c gives the reasons. */
#ifndef FCL_APPLY_POLICY_H
#define FCL_APPLY_POLICY_H

#include "device/policy.h"

/* What a table leaves out is a rule that its kind of device does without. */
typedef struct {
    bool teams;                      /* work-items share slices; else each does jobs alone */
    struct {                         /* slices that are read once */
        int row_bytes, column_bytes; /* the most that a lane holds, once they are widened */
        int most_vectors;
        int group_size, most_lanes;
        int lean_lanes; /* the most, for a form that needs few registers */
        struct {
            int lanes, lane_bytes; /* so many, if each has so much */
        } least[2];                /* along a row of whole sectors of 32 bytes, and along another */
    } once;
    struct {
        int below_row_bytes[2]; /* for rows that allow whole loads, and half ones */
        int lane_elements;      /* in one round */
        int bytes, all_bytes;   /* of one input in all rounds, and of all trays */
        int groups_per_unit;    /* below which there are fewer rounds */
    } tray;
    struct {
        int group_size;
        int split_group_size, split_from_unit_bytes;
        int most_block;      /* elements */
        int steps;           /* of a lane along a row, before there are more lanes */
        int unsplit_groups;  /* for each compute unit, from which slices are not split */
        int groups_per_unit; /* that splitting aims for */
        int from_steps, line_bytes;
        int put_steps; /* of a lane, in a split that only makes results */
    } twice;
    struct { /* rows that each take a whole compute unit */
        int lanes, unroll;
        int from_bytes, up_to_bytes;
        int rows_per_unit;
    } large;
} fcl_apply_policy;

const fcl_apply_policy *fcl_apply_policy_of(const fcl_traits *traits);

#endif
