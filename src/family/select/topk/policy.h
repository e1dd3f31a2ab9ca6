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
        int from_workers_per_unit; /* and does without a team, */
        fcl_by_width length_per_k; /* on rows up to this length */
        int pairs_length_per_k;
    } list;
    struct {
        int most_length, most_column_length;
    } network;
    struct {
        int group_size;
    } twins;
    struct {
        int from_length, length_per_k, light_length_per_k; /* the least of a row */
        int block;                                         /* elements */
        int usual_lanes, most_lanes_per_k, most_lanes;     /* that hold a row */
        int k_per_lane, peaks_per_k;
        int few_k, few_k_per_lane, few_lanes, few_block; /* for comparing all pairs */
        int spare_registers, registers_per_entry;        /* beside a block that it holds */
    } shortlist;
    struct { /* a shortlist of a row that it cannot hold */
        fcl_by_width length_per_k;
        int lone_from_k, lone_length; /* if there are few rows */
        int lanes, lane_bytes;
    } twice;
    struct {
        int most_k, piece; /* and the entries that it sorts at once, beyond that */
    } heap;
    struct {
        int few_workers_per_unit, usual_lanes;
        int small_k, sorting_group; /* the size of a group for a larger k */
        int tile_per_k, peaks_per_k, most_peaks, least_judges;
        int least_capacity, most_capacity;
        int registers, merging_registers; /* the second if it sorts by long merges */
        int limited_from_k;
    } team;
    struct {
        int length_per_k; /* that a split sees at least */
        int above_tiles;
        int groups_per_job;
    } splits;
    struct {
        int span;                       /* entries that a work-item merges */
        int most_k;                     /* for one more selection in place of merges, */
        int entries, entries_per_lane;  /* of so many entries */
        int from_capacity, most_merged; /* for sorting by merges, and each work-item's entries */
        int tiles_per_unit;             /* for merging lists in local memory */
    } merge;
    struct {
        int group_size, occupancy_factor, most_splits;
        int k_per_spare; /* place in the gathered list */
    } radix;
    struct {
        int from_k, rows_per_unit, from_elements_per_unit; /* to replace selecting in one read */
        int least_stratum, most;  /* elements for each that is drawn, and all that are */
        int small, small_stratum; /* the same, for a shorter row */
        int span;                 /* that a work-item draws, or 0 for a whole peak's */
        int winners;              /* the most of those that should be among the k */
        int most_peaks, peaks_per_rank, most_per_peak;
    } sample;
    struct {                      /* all pairs of a sifted list */
        int k_per_row, from_work; /* the second is k times the root of the length */
        int pairs_per_unit, pairs_per_element;
    } compare;
    struct {
        int from_k, length_per_k;    /* the slices that it takes without segments, */
        int lone_length;             /* and of those the ones that may be few */
        int slack, entries_per_lane; /* of a list */
    } gather;
    struct {
        int most_length, length_per_k, lone_length_per_k; /* the last if cores would be idle */
    } sieve;
} fcl_topk_policy;

const fcl_topk_policy *fcl_topk_policy_of(const fcl_traits *traits);

#endif
