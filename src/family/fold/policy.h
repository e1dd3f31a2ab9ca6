/* The numbers that tune a fold. policy.c gives the reasons. */
#ifndef FCL_FOLD_POLICY_H
#define FCL_FOLD_POLICY_H

#include "device/policy.h"

typedef struct {
    foldcl_op op; /* var stands for std too */
    int element_bytes;
    bool staged;
    int registers;
} fcl_register_limit;

/* What a table leaves out is a rule that its kind of device does without. */
typedef struct {
    bool teams; /* work-items share outputs; else each does jobs alone */
    struct {    /* with fewer workers for each compute unit, groups double up to this size */
        int workers_per_unit, group_size;
    } split_rows;
    struct {                    /* the lanes of a team that reads along a row */
        int step_bytes;         /* that a lane reads at least in a step */
        int few;                /* that a short row gets, */
        fcl_by_width few_bytes; /* at one for so many of its bytes */
        int beyond_subgroup;    /* divides the lanes of a team that outgrows a subgroup */
    } rows;
    struct { /* short runs that adjoin the next output's */
        int from_workers, most_bytes;
        fcl_by_width lanes;
    } adjoining;
    int waves; /* of work-items, that more lanes make up where there are few outputs */
    struct {
        int heavy_bytes, heavier_bytes; /* of a state */
        int huge_groups;                /* on a compute unit, for a huge state */
        fcl_by_width one_wave_bytes;    /* the most, for rows that are split into one wave */
        int groups_per_unit;            /* where one wave cannot be filled evenly */
        int from_steps;
    } splits;
    struct { /* shapes that are read without a stage: from these sizes on */
        fcl_by_width aligned_row_bytes; /* of a slice that is one run; */
        fcl_by_width row_bytes;         /* if it is not aligned; */
        int run_bytes;                  /* and of one run of several */
        int column_bytes, from_rows;
        int narrow_from_rows; /* for fewer columns, or 2-byte elements, */
        int most_state_bytes; /* whose state must be small too */
    } direct;
    struct {
        double most_cost;         /* as fcl_staging_cost gives it */
        double most_cost_of_runs; /* for a slice of several */
        int boxes;                /* of whole slices, that a group stages */
        int least_tiles;          /* in a split */
        int groups_per_unit;      /* that run at once */
    } stage;
    struct {                             /* inner reduced axes are deferred: */
        int from_bytes, from_unit_bytes; /* for so much input, in all and on each compute unit, */
        int most_run_bytes;              /* if the innermost spans no more, */
        int bytes_per_state_byte;        /* if a column is so much longer than its state, */
        int most_places;                 /* and if they have no more places together */
        double narrow_above_cost;        /* of the stage that narrow elements would get otherwise */
    } deferred;
    struct {
        int bytes_per_step, most;
    } rounds;
    struct {
        int states_per_lane;
        int at_once_per_lane; /* the most states, for a merge within the first launch */
        int after_stage;      /* the most work-items in a group */
        int states_per_item;  /* that one merges in turn, where work-items do jobs */
    } merge;
    struct {
        int bytes, most; /* of states, and of workers */
        int run_bytes;   /* the most, where the run lies inside the workers' axis */
    } panel;
    struct { /* for one operator on f16 in many runs */
        int most, state_above, state_up_to, most_block;
    } registers;
    struct { /* for one operator that may decline a block, where it reads no vectors */
        int unroll;
        fcl_register_limit limits[4];
    } single_elements;
} fcl_fold_policy;

const fcl_fold_policy *fcl_fold_policy_of(const fcl_traits *traits);

#endif
