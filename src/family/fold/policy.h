/* The numbers that tune a fold. policy.c gives the reasons. */
#ifndef FCL_FOLD_POLICY_H
#define FCL_FOLD_POLICY_H

#include "device/policy.h"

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
        int groups_per_unit;            /* where one wave cannot be filled evenly */
        int from_steps;
    } splits;
    struct {
        int bytes_per_step, most;
    } rounds;
    struct {
        int states_per_lane;
        int at_once_per_lane; /* the most states, for a merge within the first launch */
        int states_per_item;  /* that one merges in turn, where work-items do jobs */
    } merge;
    struct {
        int bytes, most; /* of states, and of workers */
    } panel;
    struct { /* for one operator on f16 in many runs */
        int most, state_above, state_up_to, most_block;
    } registers;
} fcl_fold_policy;

const fcl_fold_policy *fcl_fold_policy_of(const fcl_traits *traits);

#endif
