/* The numbers that tune an apply. policy.c gives the reasons. */
#ifndef FCL_APPLY_POLICY_H
#define FCL_APPLY_POLICY_H

#include "device/policy.h"

/* What a table leaves out is a rule that its kind of device does without. A lean form is one that
 * needs few registers: see vectors.h. A pair "by weights" is for rows without those, and with. */
typedef struct {
    bool teams;                      /* work-items share slices; else each does jobs alone */
    struct {                         /* slices that are read once */
        int row_bytes, column_bytes; /* the most that a lane holds, once they are widened */
        int lean_bytes;              /* of a lean form's row, in a team of less than a group */
        int subgroup_bytes;          /* and in a team of exactly one subgroup */
        int most_vectors;
        int sizes[2]; /* a block of up to N has a multiple of N / size: vectors, or elements */
        int group_size, most_lanes;
        int straddling_group_size; /* for columns whose rows start anywhere in a sector */
        struct {
            int lanes, lane_bytes; /* so many, if each has so much */
        } least[2];                /* along a row of whole sectors of 32 bytes, and along another */
    } once;
    struct {               /* rows of a named form that a whole group holds */
        int bytes;         /* the most that a lane holds, as words if it can */
        int lean_lanes;    /* the most for a lean form */
        int lean_bytes[2]; /* in a group that is larger than usual, by weights */
        int shifted_bytes; /* and of words whose weights are shifted into place */
        int words_above;   /* elements of a lane, beyond which it does not keep them widened */
    } long_rows;
    struct {
        int from_length[2][2]; /* by weights, for rows that allow only narrow loads, or half ones */
        int wide_from_length;  /* for elements of 4 bytes or more */
        int lane_elements;
    } fringe;
    struct {
        int below_bytes[2];   /* of a row that allows whole loads: of whole sectors, and another */
        int below_half_bytes; /* of one that allows half loads */
        int lane_elements[2]; /* in one round, by weights */
        int bytes, all_bytes; /* of one input in all rounds, and of all trays */
        int groups_per_unit;  /* below which there are fewer rounds */
    } tray;
    struct {
        int group_size;
        int split_group_size, split_from_unit_bytes;
        int most_block;     /* elements */
        int runs_unroll;    /* the most for a slice of several rows */
        int shifted_unroll; /* the most if some weight is shifted into place */
        int split_factor;   /* of the unroll, for a large input that is split */
        int steps;          /* of a lane along a row, before there are more lanes */
    } twice;
    struct {
        int unsplit_groups;  /* for each compute unit, from which slices are not split */
        int groups_per_unit; /* the most that splitting aims for */
        int from_steps, line_bytes;
        int steps;           /* of a lane, that a split aims for */
        int most_of_columns; /* splits for each compute unit */
        int put_bytes;       /* of a lane, in a split that only makes results */
    } splits;
    struct {
        int below_run_bytes[2]; /* for runs that allow whole or half loads, and for others */
        int tiny_run_bytes;
        int bytes_per_state_byte[2]; /* of a column, for other runs and for tiny ones */
    } deferred;
    struct { /* rows that are read twice, and each take a whole compute unit */
        int lanes;
        int unroll[2]; /* by weights */
        int from_bytes, up_to_bytes;
        int rows_per_unit;
    } large;
} fcl_apply_policy;

const fcl_apply_policy *fcl_apply_policy_of(const fcl_traits *traits);

#endif
