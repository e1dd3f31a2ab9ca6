/* The numbers that tune plans with bins. policy.c has the reasons. */
#ifndef FCL_BINS_POLICY_H
#define FCL_BINS_POLICY_H

#include "device/traits.h"

typedef struct {
    int items; /* in a group that reads the input */
    int job_items, job_rounds;
    int most_across, least_across, lane_blocks;
    int guide_bits;
    struct {
        int count_block, block;
        int run_bytes, far_at_once_up_to;
        int most_windows, most_image_windows, narrowest;
        int most_copies, elements_per_word, least_elements, groups_per_unit;
        int cached_entries, cached_percent, least_cached, most_cached, short_below;
    } counters;
    struct {
        int from_bytes, groups_per_unit;
    } bytes;
    struct {
        int unroll, rolled_from_bytes, least_local_items, items_per_unit, short_up_to, panel;
    } tables;
    struct {
        int most_bytes, elements_each;
    } copies;
    struct {
        int from_elements, from_state_bytes, far_from_bytes;
    } waiting;
    struct {
        int digit_bits, most_elements;
    } sorting;
    struct {
        int digit_bits, cached_entries, cached_elements;
    } ranks;
} fcl_bins_policy;

const fcl_bins_policy *fcl_bins_policy_of(const fcl_traits *traits);

#endif
