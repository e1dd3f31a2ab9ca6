/* The numbers that tune top-k. policy.c gives the reasons. */
#ifndef FCL_TOPK_POLICY_H
#define FCL_TOPK_POLICY_H

#include "device/policy.h"

/* What a table leaves out is a rule that its kind of device does without. */
typedef struct {
    bool teams;     /* work-items share slices; else each does jobs alone */
    int most_block; /* elements */
    struct {        /* a work-item keeps its best in registers, */
        int most_k;
        int from_workers_per_unit;                          /* and does without a team, */
        int narrow_length, length, small_k_length, small_k; /* on slices up to these lengths */
    } list;
    struct {
        int most_length, most_column_length;
    } network;
    struct {
        int work, narrow_work; /* the most that a row's length times its list may be */
        int most_lanes, lists_per_lane, least_share, group_size;
    } joint;
    struct {
        int most_k, piece; /* and the entries that it sorts at once, beyond that */
    } heap;
    struct {
        int least_lanes, least_group, few_workers_per_unit;
        int tile_per_k, peaks_per_k, most_peaks;
        int least_capacity, capacity_per_k, most_capacity;
        int small_k, lanes_per_k, least_judges, most_counted_k, registers;
    } team;
    struct {
        int length_per_k; /* that a split sees at least */
        int above_tiles;
        int groups_per_job;
    } splits;
    struct {
        int span;                      /* entries that a work-item merges */
        int most_k;                    /* for one more selection in place of merges, */
        int entries, entries_per_lane; /* of so many entries */
    } merge;
    struct {
        int group_size, occupancy_factor, most_splits;
    } radix;
    struct {
        int from_k, rows_per_unit; /* where it replaces selecting in one read */
        int least_stratum, most;   /* elements for each that is drawn, and all that are */
        int winners, peaks;        /* the most of those that should be among the k */
        int buffers_per_piece;
    } sample;
    struct {
        int from_k, most_k, length_per_k; /* the slices that it takes without segments, */
        int lone_length;                  /* and of those the ones that may be few */
        int slack, entries_per_lane;      /* of a list */
    } gather;
} fcl_topk_policy;

const fcl_topk_policy *fcl_topk_policy_of(const fcl_traits *traits);

#endif
